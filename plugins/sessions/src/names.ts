import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { readTextFile, troupeFolder, writeAtomically } from '@troupejs/kit/files';

const HEADER = 'version 1';

/** Apart from the sessions, so that a listing need not read each of them to its end. */
function folderOf(environment: Environment): string {
  return join(troupeFolder('state', environment), 'session-names');
}

/** The names that the user gave, by session. */
export function readNames(environment: Environment): Map<string, string> {
  const folder = folderOf(environment);
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.txt')) : [];
  return new Map(
    files.flatMap((file) => {
      const [header, name] = readTextFile(join(folder, file))?.split('\n') ?? [];
      return header === HEADER && name ? [[basename(file, '.txt'), name]] : [];
    }),
  );
}

export function saveName(id: string, name: string, environment: Environment): Promise<void> {
  return writeAtomically(join(folderOf(environment), `${id}.txt`), `${HEADER}\n${name}\n`, { private: true });
}
