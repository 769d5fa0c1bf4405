import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from '@troupejs/core';
import type { RequireChunk } from '../launcher/index.ts';
import { VERSION } from '../version.ts';
import { OPTIONAL } from './first-party.ts';
import { importPlugin } from './import-plugin.ts';
import { LENT } from './lent.ts';

/** Only where this code runs as a chunk of the launcher. */
declare const launcherRequire: RequireChunk | undefined;

/** The first-party plugins that are installed beside the runner. */
export async function installedPlugins(): Promise<Plugin[]> {
  const require = createRequire(import.meta.url);
  const found = OPTIONAL.flatMap((name) => {
    try {
      return { name, entry: require.resolve(name) };
    } catch {
      return [];
    }
  });
  // Plugins know each other by identity, so either all come from their bundles or none does.
  const bundles = found.map(({ entry }) => bundleOf(entry));
  if (bundles.every((load) => load !== undefined)) return bundles.map((load) => load().default);
  return Promise.all(found.map(({ name, entry }) => importPlugin(name, pathToFileURL(entry).href)));
}

/** A plugin's bundle starts far sooner than its modules, and fits only the runner of its own version. */
function bundleOf(entry: string): (() => { default: Plugin }) | undefined {
  const manifest = join(entry, '../../bundle/package.json');
  if (typeof launcherRequire !== 'function' || !existsSync(manifest)) return undefined;
  const { version, main } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string; main: string };
  if (version !== VERSION) return undefined;
  const require = createRequire(entry);
  // One plugin imports another only to bring it, and to a chunk the default export is the whole module.
  const brought = (name: string): Plugin => (bundleOf(require.resolve(name))?.() ?? require(name)).default;
  const outside = (name: string): unknown => LENT[name] ?? (name.startsWith('@troupejs/') ? brought : require)(name);
  return () => launcherRequire(join(manifest, '..', main), outside) as { default: Plugin };
}
