import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { troupeFolder } from './paths.ts';

const MAX_AGE_MS = 7 * 24 * 3600_000;
/** A result has told somebody where such a file is, so the count of files does not push it out this soon. */
const PROMISED_MS = 24 * 3600_000;
const MAX_FILES = 500;
const MAX_BYTES = 1024 ** 3;

const lastPruned = new Map<string, number>();

/**
 * A new path for a file that is kept for a while: `output` that was too long to show, which agents may read, or
 * the copy of a `replaced` file, which is for the user. The oldest files make room. Create it with mode 0600.
 */
export function newKeptFile(kind: 'output' | 'replaced', name: string, environment: Environment): string {
  const folder = join(troupeFolder('state', environment), kind);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // One call may keep thousands of files, and must not look through them all for each.
  if (performance.now() > (lastPruned.get(folder) ?? -Infinity) + 1000) prune(folder, kind);
  return join(folder, `${randomUUID().slice(0, 8)}-${name.slice(-60)}`);
}

function prune(folder: string, kind: 'output' | 'replaced'): void {
  const newestFirst = readdirSync(folder)
    .flatMap((name) => {
      const found = statSync(join(folder, name), { throwIfNoEntry: false });
      return found?.isFile() ? { path: join(folder, name), size: found.size, changed: found.mtimeMs } : [];
    })
    .sort((a, b) => b.changed - a.changed);
  let bytes = 0;
  for (const [index, { path, size, changed }] of newestFirst.entries()) {
    bytes += size;
    const age = Date.now() - changed;
    const isSurplus = age > PROMISED_MS && (index >= MAX_FILES || bytes > MAX_BYTES);
    // Output can be made again, and without end. A replaced file cannot.
    if (age > MAX_AGE_MS || isSurplus || (kind === 'output' && bytes > MAX_BYTES)) rmSync(path, { force: true });
  }
  lastPruned.set(folder, performance.now());
}
