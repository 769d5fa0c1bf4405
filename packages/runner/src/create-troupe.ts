import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { API_VERSION, createRuntime, slots, type Plugin, type PluginUse, type Runtime } from '@troupejs/core';
import { commandSlot, protectedPathsSlot, trustSlot } from '@troupejs/kit/contracts';
import { loadConfigFiles, mergeSettings } from './config/load.ts';
import { defaultLoader } from './default-agent.ts';
import { choosePlugins } from './plugins/choose.ts';
import { pluginListCommand } from './plugins/command.ts';
import { BUILT_IN } from './plugins/first-party.ts';
import { runCommand } from './run/command.ts';
import { trustCommand } from './trust/command.ts';
import { ProjectTrust } from './trust/store.ts';
import { warnings } from './warnings.ts';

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
}

/** A runtime as the command line makes it, with the user's and the project's configuration. Close it when done. */
export async function createTroupe(options: TroupeOptions = {}): Promise<Runtime> {
  const { plugins = [], load: specifiers = [], env = { ...process.env } } = options;
  const cwd = realpathSync.native(options.cwd ?? process.cwd());
  const place = { cwd, projectRoot: repositoryRoot(cwd) ?? cwd, home: env.HOME || homedir(), env };
  const trust = new ProjectTrust(place, options.trust ?? false);
  const files = await loadConfigFiles(place, trust);
  const { uses, entryFiles } = await choosePlugins([...BUILT_IN, ...plugins], { files, specifiers }, place, trust);
  const ownFiles = [...files.map(({ path }) => path), ...entryFiles];
  return createRuntime({ ...place, settings: mergeSettings(files) }, [runner(trust, ownFiles), ...uses]);
}

function runner(trust: ProjectTrust, ownFiles: readonly string[]): Plugin {
  return {
    name: 'runner',
    apiVersion: API_VERSION,
    setup(host) {
      host.add(trustSlot, () => trust);
      host.add(protectedPathsSlot, () => ownFiles);
      host.add(slots.loader, defaultLoader);
      host.add(slots.middleware, () => warnings);
      for (const command of [runCommand, trustCommand(trust), pluginListCommand]) host.add(commandSlot, () => command);
    },
  };
}

/** Found without git, which would read the repository's own settings. */
function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}
