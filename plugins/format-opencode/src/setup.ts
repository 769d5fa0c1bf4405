import { isAbsolute, join } from 'node:path';
import { resolvePath } from '@troupejs/kit/files';
import type { Field, FormatReader, Place, SkillFolders } from '@troupejs/kit/formats';

export interface OpenCodeOptions {
  /** An organisation's folder, whose `opencode.json` beats every other. */
  readonly managedFolder?: string;
}

/** One step of the order in which OpenCode merges: configuration files, then the Markdown agents beside them. */
export interface Source {
  readonly configs: readonly Field[];
  readonly folder?: Place;
}

/** What every part of this format starts from. */
export interface Setup {
  readonly reader: FormatReader;
  /** Lowest precedence first, as is `configs`. */
  readonly sources: readonly Source[];
  readonly configs: readonly Field[];
}

const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

export function userFolder({ environment: { env, home } }: Pick<FormatReader, 'environment'>): string {
  const chosen = env.XDG_CONFIG_HOME;
  return join(chosen && isAbsolute(chosen) ? chosen : join(home, '.config'), 'opencode');
}

export async function readSetup(reader: FormatReader, { managedFolder }: OpenCodeOptions): Promise<Setup> {
  const { env, cwd, home } = reader.environment;
  const users = (path: string | undefined): Place[] =>
    path ? [{ path: resolvePath(path, cwd, home), scope: 'user' }] : [];
  const projects = (name: string): Place[] =>
    reader
      .projectFolders()
      .toReversed()
      .map((folder) => ({ path: join(folder, name), scope: 'project' }));
  const files = async (places: readonly Place[], text?: string): Promise<Source> => ({
    configs: (await Promise.all(places.map((place) => reader.json(place, { text })))).filter(
      (file) => file !== undefined,
    ),
  });
  const configsIn = (folder: Place, names = CONFIG_NAMES): Promise<Source> =>
    files(names.map((name) => ({ ...folder, path: join(folder.path, name) })));
  const withAgents = async (folder: Place, names?: string[]): Promise<Source> => ({
    ...(await configsIn(folder, names)),
    folder,
  });
  const inline = env.OPENCODE_CONFIG_CONTENT;

  const sources = await Promise.all([
    withAgents({ path: userFolder(reader), scope: 'user' }, ['config.json', ...CONFIG_NAMES]),
    files(users(env.OPENCODE_CONFIG)),
    ...projects('.').map((folder) => configsIn(folder)),
    ...projects('.opencode').map((folder) => withAgents(folder)),
    ...users(env.OPENCODE_CONFIG_DIR).map((folder) => withAgents(folder)),
    files(
      inline ? [{ path: join(cwd, 'OPENCODE_CONFIG_CONTENT'), scope: 'user', note: 'OPENCODE_CONFIG_CONTENT' }] : [],
      inline,
    ),
    ...users(managedFolder).map((folder) => configsIn(folder)),
  ]);
  return { reader, sources, configs: sources.flatMap(({ configs }) => configs) };
}

export function skillFolders(reader: FormatReader): SkillFolders {
  const within = (folder: string, own: string): string[] => [
    join(own, 'skills'),
    join(own, 'skill'),
    join(folder, '.claude/skills'),
    join(folder, '.agents/skills'),
  ];
  return [
    ...reader
      .projectFolders()
      .flatMap((folder) => within(folder, join(folder, '.opencode')))
      .map((path) => ({ path, scope: 'project' as const })),
    ...within(reader.environment.home, userFolder(reader)).map((path) => ({ path, scope: 'user' as const })),
  ];
}
