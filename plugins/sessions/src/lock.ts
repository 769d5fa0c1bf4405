import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TroupeError } from '@troupejs/core';
import { errorCode } from '@troupejs/kit/files';

const heldHere = new Set<string>();

/**
 * Makes this process the one writer of a file, and gives the function that ends that.
 * Each claimant leaves a mark and then looks for others, so two can both be refused but never both admitted.
 * Lock libraries wait for a dead holder's lock to age, whereas a killed run must be resumable at once.
 */
export function claim(path: string, { isNew }: { readonly isNew: boolean }): () => void {
  const mark = `${path}.${process.pid}.lock`;
  if (heldHere.has(path)) throw new TroupeError('session-busy', 'That session is already open here.');
  writeFileSync(mark, '', { mode: 0o600 });
  heldHere.add(path);
  const release = (): void => {
    heldHere.delete(path);
    rmSync(mark, { force: true });
  };

  for (const name of isNew ? [] : readdirSync(dirname(path))) {
    const [, file, pid] = /^(.+)\.(\d+)\.lock$/.exec(name) ?? [];
    if (file !== basename(path) || Number(pid) === process.pid) continue;
    const other = join(dirname(path), name);
    if (isRunning(Number(pid))) {
      release();
      const message = `That session is open in process ${pid}. End it there first. If that process is not Troupe, delete ${other}.`;
      throw new TroupeError('session-busy', message);
    }
    rmSync(other, { force: true });
  }
  return release;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
