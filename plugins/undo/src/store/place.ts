import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { claimFile, troupeFolder, type Claim } from '@troupejs/kit/files';

/** Each holds folders that stand alone, so that any one of them can be deleted whole. */
export const SHELVES = ['journals', 'baselines', 'recent'] as const;

export const PRIVATE_FILE = 0o600;

export function shelfOf(shelf: (typeof SHELVES)[number], environment: Environment): string {
  return join(troupeFolder('state', environment), 'undo', 'v1', shelf);
}

export function keyOfWorkspace({ cwd }: Environment): string {
  return createHash('sha256').update(cwd).digest('hex').slice(0, 16);
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** While it is claimed, nobody else writes to the folder or deletes it. */
export function claimFolder(folder: string): Claim {
  makePrivateFolder(folder);
  return claimFile(join(folder, 'in-use'));
}
