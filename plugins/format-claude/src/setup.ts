import { join } from 'node:path';
import { resolvePath } from '@troupejs/kit/files';
import type { Field, FormatReader, Instructions, Place, SkillFolders } from '@troupejs/kit/formats';
import { enabledPlugins, type ClaudePlugin } from './plugins.ts';

export type Dialect = 'friday' | 'claude-code';

export interface ClaudeOptions {
  /** For a file that does not show which tool it was written for. Omitted: `friday`. */
  readonly dialect?: Dialect;
  /** An organisation's folder, with `managed-settings.json` and `.claude/agents`. */
  readonly managedFolder?: string;
}

/** What every part of this format starts from. */
export interface Setup {
  readonly reader: FormatReader;
  readonly options: ClaudeOptions;
  readonly managed?: string;
  readonly user: string;
  /** The project's `.claude` folders, nearest first. */
  readonly project: readonly string[];
  /** Lowest precedence first. */
  readonly settings: readonly Field[];
  readonly plugins: readonly ClaudePlugin[];
}

export function userFolder({ environment: { env, cwd, home } }: Pick<FormatReader, 'environment'>): string {
  return resolvePath(env.CLAUDE_CONFIG_DIR || '~/.claude', cwd, home);
}

export async function readSetup(reader: FormatReader, options: ClaudeOptions): Promise<Setup> {
  const { cwd, home } = reader.environment;
  const user = userFolder(reader);
  const project = reader.projectFolders().map((folder) => join(folder, '.claude'));
  const managed = options.managedFolder && resolvePath(options.managedFolder, cwd, home);
  const places: Place[] = [
    { path: join(user, 'settings.json'), scope: 'user' },
    ...project
      .toReversed()
      .flatMap((folder) => [join(folder, 'settings.json'), join(folder, 'settings.local.json')])
      .map((path): Place => ({ path, scope: 'project' })),
    ...(managed ? [{ path: join(managed, 'managed-settings.json'), scope: 'user' as const }] : []),
  ];
  const settings = (await Promise.all(places.map((place) => reader.json(place)))).filter((file) => file !== undefined);
  return { reader, options, managed, user, project, settings, plugins: await enabledPlugins(reader, user, settings) };
}

/** The user's skills beat the project's, the reverse of agents. */
export function skillFolders({ user, project, plugins }: Setup): SkillFolders {
  return [
    { path: join(user, 'skills'), scope: 'user' },
    ...project.map((folder) => ({ path: join(folder, 'skills'), scope: 'project' as const })),
    ...plugins.map(({ root, name }) => ({ path: join(root, 'skills'), scope: 'plugin' as const, prefix: name })),
  ];
}

export function readInstructions(reader: FormatReader): Instructions {
  return reader.instructions({ path: join(userFolder(reader), 'CLAUDE.md'), scope: 'user' });
}
