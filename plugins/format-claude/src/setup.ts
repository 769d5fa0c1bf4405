import { join } from 'node:path';
import { resolvePath } from '@troupejs/kit/files';
import type { Field, FormatReader, Place, SkillFolders } from '@troupejs/kit/formats';
import { enabledPlugins, type ClaudePlugin } from './plugins.ts';

const MANAGED_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

export type Dialect = 'friday' | 'claude-code';

export interface ClaudeOptions {
  /** For a flat file that has no key of either tool's own. Omitted: `claude-code`. */
  readonly dialect?: Dialect;
  /** An organisation's folder, with `managed-settings.json` and `.claude/agents`. Omitted: Claude Code's own. */
  readonly managedFolder?: string;
}

/** What every part of this format starts from. */
export interface Setup {
  readonly reader: FormatReader;
  readonly options: ClaudeOptions;
  readonly managed: string;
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
  const managed = resolvePath(options.managedFolder ?? MANAGED_FOLDER, cwd, home);
  const places: Place[] = [
    { path: join(user, 'settings.json'), scope: 'user' },
    ...project
      .toReversed()
      .flatMap((folder) => [join(folder, 'settings.json'), join(folder, 'settings.local.json')])
      .map((path): Place => ({ path, scope: 'project' })),
    { path: join(managed, 'managed-settings.json'), scope: 'user' },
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
