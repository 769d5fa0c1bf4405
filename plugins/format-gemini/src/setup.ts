import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import type { Instruction } from '@troupejs/kit/contracts';
import { resolvePath } from '@troupejs/kit/files';
import { placeIn, readPlainRules, types } from '@troupejs/kit/formats';
import type { Field, Footprint, FormatReader, Place, SkillFolders } from '@troupejs/kit/formats';

export function userFolder({ env, cwd, home }: Environment): string {
  return join(resolvePath(env.GEMINI_CLI_HOME || home, cwd, home), '.gemini');
}

export function foldersOf(reader: FormatReader): Place[] {
  return reader.toolFolders('.gemini', userFolder(reader.environment));
}

export function extensionsOf(reader: FormatReader): Place[] {
  const folder: Place = { path: join(userFolder(reader.environment), 'extensions'), scope: 'plugin' };
  return reader.subfolders(folder);
}

/** Highest precedence first. */
export async function readSettings(reader: FormatReader): Promise<Field[]> {
  const files = await Promise.all(foldersOf(reader).map((folder) => reader.json(placeIn(folder, 'settings.json'))));
  return files.filter((file) => file !== undefined);
}

export function skillFolders(reader: FormatReader): SkillFolders {
  return [
    ...reader.projectFolders().map((folder) => ({ path: join(folder, '.gemini/skills'), scope: 'project' as const })),
    { path: join(userFolder(reader.environment), 'skills'), scope: 'user' },
  ];
}

/** The user's, then the project's from its root down. */
export async function readRules(reader: FormatReader): Promise<Instruction[]> {
  const shared = reader.projectFolders().map((path): Place => ({ path, scope: 'project' }));
  return readRulesIn(reader, { path: userFolder(reader.environment), scope: 'user' }, ...shared.reverse());
}

export async function readRulesIn(reader: FormatReader, ...folders: readonly Place[]): Promise<Instruction[]> {
  const named = (await readSettings(reader))
    .map((file) => file.get('context').get('fileName'))
    .find(({ exists }) => exists);
  const names = (named?.lenient(types.names) ?? ['GEMINI.md']).filter((name) => !name.includes('/'));
  return readPlainRules(reader, ...folders.flatMap((folder) => names.map((name) => placeIn(folder, name))));
}

/** The rest of the user's folder is Gemini CLI's own state. */
const OF_THE_USER = ['settings.json', 'GEMINI.md', 'agents', 'commands', 'skills', 'policies'];

export const footprint: Footprint = {
  places: (reader) => [
    ...reader
      .projectFolders()
      .flatMap((folder) => ['.gemini', 'GEMINI.md', '.geminiignore'].map((name) => join(folder, name)))
      .map((path): Place => ({ path, scope: 'project' })),
    ...OF_THE_USER.map((name): Place => ({ path: join(userFolder(reader.environment), name), scope: 'user' })),
  ],
  keys: {
    'tools.core': 'permissions',
    'tools.exclude': 'permissions',
    'hooks.*': 'hook',
    'hooksConfig.enabled': 'hook',
    mcpServers: 'server',
    'mcp.allowed': 'server',
    'mcp.excluded': 'server',
    'agents.overrides': 'agent',
    'context.fileName': 'instructions',
  },
  lostLimits: {
    'tools.sandbox': 'Set "sandbox" to true under "permissions" in Troupe\'s configuration.',
    'security.disableYoloMode': 'Write deny rules, which hold in every mode.',
    coreTools: 'Move it to "tools.core".',
    excludeTools: 'Move it to "tools.exclude".',
  },
};
