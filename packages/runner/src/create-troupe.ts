import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { API_VERSION, createRuntime, slots } from '@troupejs/core';
import type { Environment, Plugin, PluginUse, Runtime } from '@troupejs/core';
import {
  commandSlot,
  configurationSlot,
  inventorySlot,
  mcpCatalogueSlot,
  projectOpenerSlot,
  protectedPathsSlot,
  runFlagSlot,
  runtimeFactorySlot,
  trustSlot,
} from '@troupejs/kit/contracts';
import type { McpCatalogue, OtherRuntime, Trust } from '@troupejs/kit/contracts';
import { adoption } from './adopt.ts';
import { completionCommand } from './completion/command.ts';
import { inventoryOf, loadConfigFiles, mergeSettings, type ConfigFile } from './config/load.ts';
import { defaultLoader } from './default-agent.ts';
import { requireEnforcers } from './enforcers.ts';
import { addDirFlag } from './flags/add-dir.ts';
import { feedFlags } from './flags/run-flags.ts';
import { choosePlugins, holdPluginWishes, switchedOff } from './plugins/choose.ts';
import { pluginListCommand } from './plugins/command.ts';
import { BROUGHT, BUILT_IN } from './plugins/first-party.ts';
import { runCommand } from './run/command.ts';
import { trustCommand } from './trust/command.ts';
import { previewTrust, trustInCopy } from './trust/other-folders.ts';
import { ProjectTrust } from './trust/store.ts';
import { warnings } from './warnings.ts';

type Place = Omit<Environment, 'settings'>;

export interface TroupeOptions {
  /** Formats, providers and whatever else, besides the tools and services that every runner has. */
  readonly plugins?: readonly PluginUse[];
  /** More plugins, by package name or path. */
  readonly load?: readonly string[];
  /** Omitted: the process's own. */
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Trusts the project for this runtime only. */
  readonly trust?: boolean;
  /** A git revision that the project's agents, instructions, settings and configuration are taken from. */
  readonly configRef?: string;
}

/** A runtime as the command line makes it, with the user's and the project's configuration. Close it when done. */
export async function createTroupe(options: TroupeOptions = {}): Promise<Runtime> {
  // A copy, because the sandbox has to take the project's folders off this process's own PATH, and commands need them.
  const { plugins = [], load = [], configRef, env = { ...process.env } } = options;
  const start = placeOf(options.cwd ?? process.cwd(), env);
  const open = async (place: Place): Promise<Runtime> =>
    configRef === undefined
      ? openAsIs(place)
      : (await import('./config/revision.ts')).openAtRevision(configRef, place, openAsIs);
  const openAsIs = (place: Place): Promise<Runtime> => {
    // What the user gave was meant for where they stood: it neither trusts another project nor finds plugins in one.
    const trust = new ProjectTrust(place, options.trust === true && place.projectRoot === start.projectRoot);
    const choose: Choose = (files) =>
      choosePlugins([...BUILT_IN, ...plugins], { files, specifiers: load }, { ...place, cwd: start.cwd }, trust);
    return assemble(place, trust, choose, open);
  };
  return open(start);
}

function placeOf(folder: string, env: Place['env']): Place {
  const cwd = realpathSync.native(folder);
  return { cwd, projectRoot: repositoryRoot(cwd) ?? cwd, home: env.HOME || homedir(), env };
}

type Choose = (files: readonly ConfigFile[]) => ReturnType<typeof choosePlugins>;
type Open = (place: Place) => Promise<Runtime>;

async function assemble(
  place: Place,
  trust: Trust,
  choose: Choose,
  open: Open,
  servers: readonly McpCatalogue[] = [],
): Promise<Runtime> {
  const files = await loadConfigFiles(place, trust);
  const { uses, entryFiles } = await choose(files);

  const forOtherFolder = (wanted: OtherRuntime): Promise<Runtime> => {
    const { projectRoot, env, plugins = [], without = [], trust: kind } = wanted;
    const cwd = join(projectRoot, relative(place.projectRoot, place.cwd));
    // A preview is there to show what its own files say.
    const revision = kind === 'preview' ? undefined : place.revision;
    const other = { cwd, projectRoot, home: env.HOME || place.home, env, revision };
    const otherTrust = kind === 'preview' ? previewTrust() : trustInCopy(trust, place.projectRoot, projectRoot);
    const chooseSame: Choose = async (otherFiles) => {
      if (kind === 'preview') holdPluginWishes(otherFiles, otherTrust);
      return { uses: switchedOff(without, [...uses, ...plugins]), entryFiles: [] };
    };
    // The servers that flags gave are in none of the project's files, so a copy has to be handed them.
    const given = kind === 'same' ? runtime.all(mcpCatalogueSlot).filter(({ standing }) => standing) : [];
    return assemble(other, otherTrust, chooseSame, open, given);
  };
  const runner: Plugin = {
    name: 'runner',
    apiVersion: API_VERSION,
    brings: BROUGHT,
    setup(host) {
      host.add(trustSlot, () => trust);
      host.add(runtimeFactorySlot, () => forOtherFolder);
      host.add(configurationSlot, () => ({
        saveModel: async (model) => (await import('./config/save-model.ts')).saveModel(model, place),
      }));
      host.add(projectOpenerSlot, () => async (cwd, flags) => feedFlags(await open(placeOf(cwd, place.env)), flags));
      host.add(protectedPathsSlot, () => [...files.map(({ path }) => path), ...entryFiles]);
      host.add(inventorySlot, () => inventoryOf(files));
      for (const catalogue of servers) host.add(mcpCatalogueSlot, () => catalogue);
      host.add(runFlagSlot, addDirFlag);
      host.add(slots.loader, defaultLoader);
      host.add(slots.refiner, ({ environment }) => adoption(environment.settings));
      host.add(slots.middleware, () => requireEnforcers);
      host.add(slots.middleware, () => warnings);
      const commands = [
        runCommand,
        ...(trust instanceof ProjectTrust ? [trustCommand(trust)] : []),
        pluginListCommand,
        completionCommand,
      ];
      for (const command of commands) host.add(commandSlot, () => command);
    },
  };
  const runtime = createRuntime({ ...place, settings: mergeSettings(files) }, [runner, ...uses]);
  return runtime;
}

/** Found without git, which would read the repository's own settings. */
function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}
