import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { isMissing } from '@troupejs/kit/files';
import { claimFolder, shelfOf, SHELVES } from './place.ts';

const MAX_AGE_MS = 30 * 24 * 3600_000;
const MAX_FOLDERS = 1000;

interface Usage {
  readonly bytes: number;
  readonly changed: number;
}

/** Deletes the oldest until the store is within its bounds. `spared` folders stay, and so do those that are in use. */
export function prune(environment: Environment, maxBytes: number, spared: readonly string[]): void {
  const oldestFirst = SHELVES.flatMap((shelf) => pathsIn(shelfOf(shelf, environment)))
    .map((folder) => ({ folder, ...usageOf(folder) }))
    .sort((a, b) => a.changed - b.changed);
  let total = oldestFirst.reduce((sum, { bytes }) => sum + bytes, 0);
  let count = oldestFirst.length;
  for (const { folder, bytes, changed } of oldestFirst) {
    if (total <= maxBytes && count <= MAX_FOLDERS && Date.now() - changed <= MAX_AGE_MS) return;
    if (spared.includes(folder) || 'holder' in claimFolder(folder)) continue;
    rmSync(folder, { recursive: true, force: true });
    total -= bytes;
    count--;
  }
}

export function usageOf(folder: string): Usage {
  const all = [folder, ...pathsIn(folder)].flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? []);
  return {
    bytes: all.reduce((sum, { size }) => sum + size, 0),
    changed: Math.max(0, ...all.map(({ mtimeMs }) => mtimeMs)),
  };
}

/** Another process may be pruning too, and a file manager may have left a hidden file. */
function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (name.startsWith('.') ? [] : join(folder, name)));
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
