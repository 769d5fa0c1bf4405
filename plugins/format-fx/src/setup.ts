import { join } from 'node:path';
import type { Instruction } from '@troupejs/kit/contracts';
import {
  readPlainRules,
  type Field,
  type Footprint,
  type FormatReader,
  type Place,
  type SkillFolders,
} from '@troupejs/kit/formats';

export interface FxOptions {
  /** The folders under `~/.fx/mods` that are enabled. */
  readonly mods?: readonly string[];
}

/** What every part of this format starts from. */
export interface Setup {
  readonly reader: FormatReader;
  readonly options: FxOptions;
  /** The user's settings for this workspace, then those for all. */
  readonly settings: readonly Field[];
  /** The workspace's `.fx.json`, which never sets a model or permissions. */
  readonly workspace?: Field;
}

export function userPath({ environment }: FormatReader, ...parts: string[]): string {
  return join(environment.home, '.fx', ...parts);
}

export async function readSetup(reader: FormatReader, options: FxOptions): Promise<Setup> {
  const { cwd, projectRoot } = reader.environment;
  const file = await reader.json({ path: userPath(reader, 'settings.json'), scope: 'user' });
  const workspace = await reader.json({ path: join(projectRoot, '.fx.json'), scope: 'project' });
  return { reader, options, settings: file ? [file.get('workspaces').get(cwd, projectRoot), file] : [], workspace };
}

export function skillFolders(reader: FormatReader): SkillFolders {
  const { projectRoot, home } = reader.environment;
  const shared = ['.claude/skills', '.agents/skills'];
  return [
    ...['.fx/skills', 'skills', ...shared].map((path) => ({
      path: join(projectRoot, path),
      scope: 'project' as const,
    })),
    ...['.fx/skills', ...shared].map((path) => ({ path: join(home, path), scope: 'user' as const })),
  ];
}

export function readRules(reader: FormatReader): Instruction[] {
  return readPlainRules(reader, { path: userPath(reader, 'AGENTS.md'), scope: 'user' });
}

export const footprint: Footprint = {
  places(reader) {
    const { projectRoot, home } = reader.environment;
    const shared = projectRoot === home ? ['.fx.json'] : ['.fx', '.fx.json'];
    const personal = ['settings.json', 'mcp.json', 'AGENTS.md', 'agents', 'skills'];
    return [
      ...shared.map((name): Place => ({ path: join(projectRoot, name), scope: 'project' })),
      ...personal.map((name): Place => ({ path: userPath(reader, name), scope: 'user' })),
    ];
  },
  keys: {
    permission: 'permissions',
    permission_mode: 'setting',
    max_agent_steps: 'setting',
    model: 'setting',
    effort: 'setting',
    workspaces: 'setting',
  },
  lostLimits: { sandbox: 'Set "sandbox" to true under "permissions" in Troupe\'s configuration.' },
};
