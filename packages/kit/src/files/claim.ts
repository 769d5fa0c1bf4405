import { mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TroupeError } from '@troupejs/core';
import { isRunning, ownBirth } from '../process/identity.ts';
import { isMissing } from './paths.ts';

const PATIENCE_MS = 15_000;

/** Either this process is the one writer until it calls `release`, or another is, which has left the file `mark`. */
export type Claim = { readonly release: () => void } | { readonly holder: number; readonly mark: string };

/**
 * Each claimant leaves a mark and then looks for others, so two can both be refused but never both admitted.
 * Lock libraries wait for a dead holder's lock to age, whereas what a killed run held must be free at once.
 * Nobody else can know of a file that `isNew`, so its folder is not searched.
 */
export function claimFile(path: string, { isNew = false } = {}): Claim {
  const own = `${path}.${process.pid}.lock`;
  const birth = ownBirth();
  if (birthIn(own) === birth) return { holder: process.pid, mark: own };
  const release = (): void => rmSync(own, { force: true });
  try {
    writeFileSync(own, birth, { mode: 0o600 });
  } catch (error) {
    // On a full disk the mark is made, and stays empty.
    release();
    throw error;
  }

  for (const name of isNew ? [] : readdirSync(dirname(path))) {
    const [, file, pid] = /^(.+)\.(\d+)\.lock$/.exec(name) ?? [];
    const [holder, mark] = [Number(pid), join(dirname(path), name)];
    if (file !== basename(path) || mark === own) continue;
    if (holds(holder, mark, path)) {
      release();
      return { holder, mark };
    }
    rmSync(mark, { force: true });
  }
  return { release };
}

/** Reads and rewrites a file with no other writer in between, in this process or another. */
export async function whileClaimed<T>(path: string, work: () => Promise<T>): Promise<T> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const claim = claimFile(path);
    if ('release' in claim) return work().finally(claim.release);
    if (performance.now() > deadline) {
      const step = `Try again. If that process is not Troupe, delete ${claim.mark}.`;
      throw new TroupeError('file-busy', `Process ${claim.holder} is changing ${path}. ${step}`);
    }
    // At random, so that two which have turned each other away do not meet again.
    await sleep(5 + Math.random() * 40);
  }
}

function holds(pid: number, mark: string, path: string): boolean {
  const birth = birthIn(mark);
  if (birth === undefined) return false;
  // Version 0.1 left its mark empty, and kept the file open.
  return birth === '' ? isRunning(pid) && mayHaveOpen(pid, path) : isRunning(pid, birth);
}

function birthIn(mark: string): string | undefined {
  try {
    return readFileSync(mark, 'utf8');
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

function mayHaveOpen(pid: number, path: string): boolean {
  try {
    const folder = `/proc/${pid}/fd`;
    return readdirSync(folder).some((name) => basename(readlinkSync(join(folder, name))) === basename(path));
  } catch {
    return true;
  }
}
