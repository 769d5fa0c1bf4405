import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import { placeIn } from '@troupejs/kit/formats';
import type { Field, FormatReader, Instructions, Place, SkillFolders } from '@troupejs/kit/formats';

export function userFolder({ env, cwd, home }: Environment): string {
  return join(resolvePath(env.GEMINI_CLI_HOME || home, cwd, home), '.gemini');
}

export function foldersOf(reader: FormatReader): Place[] {
  return reader.toolFolders('.gemini', userFolder(reader.environment));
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

export function readInstructions(reader: FormatReader): Instructions {
  const shared = reader
    .projectFolders()
    .map((folder): Place => ({ path: join(folder, 'GEMINI.md'), scope: 'project' }));
  return reader.instructions(
    { path: join(userFolder(reader.environment), 'GEMINI.md'), scope: 'user' },
    ...shared.reverse(),
  );
}
