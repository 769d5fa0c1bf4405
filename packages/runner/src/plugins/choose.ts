import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TroupeError, type Environment, type Plugin, type PluginUse } from '@troupejs/core';
import type { Trust } from '@troupejs/kit/contracts';
import { readTextFile } from '@troupejs/kit/files';
import type { ConfigFile } from '../config/load.ts';
import { BROUGHT, YIELDING } from './first-party.ts';
import { importPlugin, locatePlugin } from './import-plugin.ts';

const LARGEST_ENTRY_FILE = 16 * 1024 * 1024;

/** One entry under `plugins`, or one `--plugin`. */
interface Mention {
  readonly specifier: string;
  readonly setting: boolean | object;
  readonly file?: ConfigFile;
}

/** The plugins to set up: those at hand, as the configuration and then the flags add to them or switch them off. */
export async function choosePlugins(
  atHand: readonly PluginUse[],
  wishes: { readonly files: readonly ConfigFile[]; readonly specifiers: readonly string[] },
  place: Omit<Environment, 'settings'>,
  trust: Trust,
): Promise<{ uses: PluginUse[]; entryFiles: string[] }> {
  const entryFiles: string[] = [];
  const chosen = new Map<Plugin, unknown>(atHand.map(pairOf));
  const mentions = [
    ...wishes.files.flatMap(mentionsIn),
    ...wishes.specifiers.map((specifier): Mention => ({ specifier, setting: true })),
  ];

  for (const { specifier, setting, file } of mentions) {
    const allows = (summary: string, content?: unknown): boolean =>
      file?.scope !== 'project' || trust.allows({ path: file.path, summary, content });
    const options = typeof setting === 'object' ? ` with ${JSON.stringify(setting)}` : '';
    const known = withAllBrought([...chosen.keys(), ...BROUGHT]);
    let plugin = known.find(({ name }) => [name, `@troupejs/${name}`].includes(specifier));
    if (plugin && !allows(`${setting ? 'use' : 'switch off'} the plugin ${specifier}${options}`)) continue;
    if (!plugin) {
      if (setting === false) continue;
      const entry = await locatePlugin(specifier, file ? dirname(file.path) : place.cwd, place);
      const code = entry && file?.scope === 'project' && readTextFile(entry, { maxBytes: LARGEST_ENTRY_FILE });
      if (!allows(`load and run the plugin ${specifier}${options}`, code)) continue;
      if (entry === undefined) throw notFound(specifier, file, place);
      entryFiles.push(entry);
      plugin = await importPlugin(specifier, pathToFileURL(entry).href);
      const { name } = plugin;
      if (YIELDING.includes(name))
        for (const own of known) if (own.name === name && own !== plugin) chosen.set(own, false);
    }
    chosen.set(plugin, setting === true ? chosen.get(plugin) || {} : setting);
  }
  return { uses: [...chosen], entryFiles };
}

export function switchedOff(names: readonly string[], uses: readonly PluginUse[]): PluginUse[] {
  const chosen = new Map<Plugin, unknown>(uses.map(pairOf));
  for (const plugin of BROUGHT) if (names.includes(plugin.name)) chosen.set(plugin, false);
  return [...chosen];
}

function withAllBrought(plugins: readonly Plugin[]): Plugin[] {
  const all = new Set(plugins);
  for (const { brings = [] } of all) for (const use of brings) all.add(pairOf(use)[0]);
  return [...all];
}

function pairOf(use: PluginUse): readonly [Plugin, unknown] {
  return (Array.isArray(use) ? use : [use, {}]) as readonly [Plugin, unknown];
}

/** Puts what these files say about plugins on record, and loads nothing. */
export function holdPluginWishes(files: readonly ConfigFile[], trust: Trust): void {
  for (const file of files) {
    for (const { specifier, setting } of mentionsIn(file)) {
      trust.allows({
        path: file.path,
        summary: `${setting ? 'use' : 'switch off'} the plugin ${specifier}`,
        content: setting,
      });
    }
  }
}

function mentionsIn(file: ConfigFile): Mention[] {
  const { plugins = [] } = file.config;
  const entries = Array.isArray(plugins) ? plugins.map((name) => [name, true] as const) : Object.entries(plugins);
  return entries.map(([specifier, setting]) => ({ specifier, setting, file }));
}

function notFound(
  specifier: string,
  file: ConfigFile | undefined,
  { revision }: Pick<Environment, 'revision'>,
): TroupeError {
  const step = revision ? `Commit it in ${revision.name}, or install it beside Troupe` : 'Install it';
  const named = file ? `, which ${file.path} names,` : '';
  return new TroupeError(
    'bad-plugin',
    `The plugin "${specifier}"${named} was not found. ${step}, or correct its path.`,
  );
}
