import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import type { Instruction } from '@troupejs/kit/contracts';
import { resolvePath } from '@troupejs/kit/files';
import {
  placeIn,
  readPlainRules,
  type Field,
  type Footprint,
  type FormatReader,
  type Place,
  type SkillFolders,
} from '@troupejs/kit/formats';

/** A project's or the user's `.codex` folder. */
export interface Home extends Place {
  readonly config: Field;
}

export function userFolder({ env, cwd, home }: Environment): string {
  return env.CODEX_HOME ? resolvePath(env.CODEX_HOME, cwd, home) : join(home, '.codex');
}

/** The project's, nearest first, and then the user's. */
export function readHomes(reader: FormatReader): Promise<Home[]> {
  return Promise.all(
    reader.toolFolders('.codex', userFolder(reader.environment)).map(async (folder) => {
      const place = placeIn(folder, 'config.toml');
      return { ...folder, config: (await reader.toml(place)) ?? reader.field(place) };
    }),
  );
}

export function skillFolders(reader: FormatReader): SkillFolders {
  return [
    ...reader.projectFolders().map((folder) => ({ path: join(folder, '.codex/skills'), scope: 'project' as const })),
    { path: join(userFolder(reader.environment), 'skills'), scope: 'user' },
  ];
}

export function readRules(reader: FormatReader): Instruction[] {
  const folder: Place = { path: userFolder(reader.environment), scope: 'user' };
  return readPlainRules(reader, placeIn(folder, 'AGENTS.override.md'), placeIn(folder, 'AGENTS.md')).slice(0, 1);
}

/** The rest of the user's folder is Codex's own state. */
const OF_THE_USER = [
  'config.toml',
  'AGENTS.md',
  'AGENTS.override.md',
  'hooks.json',
  'agents',
  'skills',
  'rules',
  'prompts',
];

export const footprint: Footprint = {
  places: (reader) => [
    ...reader.projectFolders().map((folder): Place => ({ path: join(folder, '.codex'), scope: 'project' })),
    ...OF_THE_USER.map((name): Place => ({ path: join(userFolder(reader.environment), name), scope: 'user' })),
  ],
  keys: {
    sandbox_mode: 'permissions',
    approval_policy: 'permissions',
    web_search: 'permissions',
    'tools.web_search': 'permissions',
    'features.shell_tool': 'permissions',
    profile: 'setting',
    profiles: 'setting',
    agents: 'agent',
    mcp_servers: 'server',
    model_provider: 'route',
    model_providers: 'route',
    openai_base_url: 'route',
  },
  lostLimits: {
    hooks: 'Write a guard as a hook in .claude/settings.json.',
    'shell_environment_policy.exclude': 'Unset those variables before you start Troupe.',
    'shell_environment_policy.include_only': 'Unset the other variables before you start Troupe.',
  },
  unused: { '*/prompts/*': "Troupe does not read Codex's custom prompts. Make it a skill." },
};
