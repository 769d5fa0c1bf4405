import { TroupeError, type Environment, type Settings } from '@troupejs/core';
import type { Inventory, ProviderSettings, Trust } from '@troupejs/kit/contracts';
import { foldersUpToRoot, inProject, inRevision, readTextFile, troupeFolder } from '@troupejs/kit/files';
import { admitProjectConfig } from './admit.ts';
import { findConfigFile, PROJECT_FILES, USER_FILES } from './find.ts';
import type { Config } from './schema.ts';

export interface ConfigFile {
  readonly path: string;
  readonly scope: 'user' | 'project';
  readonly config: Config;
}

/** The user's file, then as much of the project's as holds. */
export async function loadConfigFiles(place: Omit<Environment, 'settings'>, trust: Trust): Promise<ConfigFile[]> {
  const files: ConfigFile[] = [];
  const userPath = findConfigFile([troupeFolder('config', place)], USER_FILES);
  const user = userPath === undefined ? {} : await parse(userPath, readTextFile(userPath) ?? '');
  if (userPath !== undefined) files.push({ path: userPath, scope: 'user', config: user });

  const source = findConfigFile(
    foldersUpToRoot(place).map((folder) => inRevision(folder, place)),
    PROJECT_FILES,
  );
  if (source === undefined || source === userPath) return files;
  const path = inProject(source, place);
  const text = readTextFile(source, { within: inRevision(place.projectRoot, place) }) ?? '';
  const asCode = { path, summary: 'run this file as code', content: text, actsAtOnce: true };
  if (/\.[mc]?js$/.test(path) && !trust.allows(asCode)) return files;
  const allows = (summary: string, content?: unknown): boolean => trust.allows({ path, summary, content });
  const project = await parse(source, text);
  if (project.telemetry !== undefined) {
    const message = `${path} sets "telemetry", which no project may. Move it to your own configuration, or set TROUPE_TELEMETRY=1.`;
    throw new TroupeError('bad-config', message);
  }
  return [...files, { path, scope: 'project', config: admitProjectConfig(project, user, allows) }];
}

async function parse(path: string, text: string): Promise<Config> {
  return (await import('./read.ts')).parseConfig(path, text);
}

/** A file with an unknown key does not load, so every key that is left is honoured. */
export function inventoryOf(files: readonly ConfigFile[]): Inventory {
  const format = 'troupe';
  const items = files.flatMap(({ path, config }) => {
    const keys = Object.entries(config).flatMap(([key, value]) =>
      value === undefined || key === '$schema' ? [] : key,
    );
    return keys.map((key) => ({ path, key, format, kind: 'setting', status: 'honoured' as const }));
  });
  return { format, list: async () => ({ files: [], items }) };
}

export function mergeSettings(files: readonly ConfigFile[]): Settings {
  return files.reduce<Settings>((below, { path, scope, config }) => {
    const [lower, upper] = [below.permissions ?? {}, config.permissions ?? {}];
    const both = (key: 'allow' | 'ask' | 'deny'): string[] => [...(lower[key] ?? []), ...(upper[key] ?? [])];
    const servers = Object.entries(config.mcpServers ?? {}).map(([name, entry]) => [name, { entry, path, scope }]);
    const providers = Object.entries(config.providers ?? {}).map(([name, provider]): [string, ProviderSettings] => [
      name,
      { ...below.providers?.[name], ...provider },
    ]);
    return {
      agent: config.agent ?? below.agent,
      // A project can narrow the list, and never bring back a format that the user left out.
      adopt: config.adopt?.filter((format) => below.adopt?.includes(format) ?? true) ?? below.adopt,
      model: config.model ?? below.model,
      models: { ...below.models, ...config.models },
      modelFallback: config.modelFallback ?? below.modelFallback,
      providers: { ...below.providers, ...Object.fromEntries(providers) },
      mcpServers: { ...below.mcpServers, ...Object.fromEntries(servers) },
      telemetry: config.telemetry ?? below.telemetry,
      limits: { ...below.limits, ...config.limits },
      permissions: {
        // From any source, read-only is part of the ceiling.
        mode: lower.mode === 'read-only' ? lower.mode : (upper.mode ?? lower.mode),
        sandbox: upper.sandbox ?? lower.sandbox,
        allow: both('allow'),
        ask: both('ask'),
        deny: both('deny'),
      },
    };
  }, {});
}
