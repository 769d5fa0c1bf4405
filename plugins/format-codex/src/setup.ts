import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import { placeIn, type Field, type FormatReader, type Place, type SkillFolders } from '@troupejs/kit/formats';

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
      return { ...folder, config: (await readToml(reader, place)) ?? reader.field(place) };
    }),
  );
}

export function readToml(reader: FormatReader, place: Place): Promise<Field | undefined> {
  return reader.document(place, async (text) => (await import('./toml.ts')).parseToml(text));
}

export function skillFolders(reader: FormatReader): SkillFolders {
  return [
    ...reader.projectFolders().map((folder) => ({ path: join(folder, '.codex/skills'), scope: 'project' as const })),
    { path: join(userFolder(reader.environment), 'skills'), scope: 'user' },
  ];
}
