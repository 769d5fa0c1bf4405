import { relative } from 'node:path';
import type { Services } from '@troupejs/core';
import { isInside } from '@troupejs/kit/files';
import { Disk, foldersAbove } from '../disk.ts';
import { MEGABYTE, type UndoSettings } from '../settings.ts';
import { isSame, type Change, type Gap, type Reason, type Version } from '../version.ts';
import type { Baseline } from './baseline.ts';
import { Coverage } from './coverage.ts';
import { sparingMovedIn } from './moved-in.ts';
import { trackedThoughIgnored } from './tracked.ts';
import { compare } from './tree.ts';

export interface Findings {
  /** Read one by one, since together they may not fit in memory. */
  readonly changes: Iterable<Change>;
  readonly gaps: readonly Gap[];
}

/** Begun before a call, and asked after it. */
export type Watch = () => Promise<Findings>;

/** A file that was made after `since` may be the agent's own, wherever it was made. */
export async function watchWorkspace(baseline: Baseline, since: number, signal: AbortSignal): Promise<Watch> {
  const first = await baseline.snapshot(signal);
  return async () => {
    // No signal here: what an interrupted command did is what the user most wants back.
    const { changes, gaps } = sparingMovedIn(compare(first, await baseline.snapshot()), baseline.disk, since);
    function* read(): Generator<Change> {
      for (const { path, before, after } of changes) {
        yield { path, before: baseline.versionOf(before), after: baseline.versionOf(after) };
      }
    }
    return { changes: read(), gaps };
  };
}

interface Sighting {
  readonly stamp?: number;
  readonly reason?: Reason;
  readonly version?: Version;
}

/** For a call that says which files it writes. It needs no snapshot, and takes no other file's change for its own. */
export async function watchFiles(
  realPaths: readonly string[],
  services: Services,
  settings: UndoSettings,
): Promise<Watch> {
  const { environment } = services;
  const disk = new Disk(environment.cwd);
  const named = realPaths.map((path) => (isInside(disk.root, path) ? relative(disk.root, path) : path));
  const paths = new Set(named.flatMap((path) => (path.startsWith('/') ? path : [...foldersAbove(path), path])));
  const coverageWith = (tracked?: readonly string[]): Coverage =>
    new Coverage(disk, environment, settings.maxFileMegabytes * MEGABYTE, tracked);
  let coverage = coverageWith();

  const look = (path: string): Sighting => {
    if (path.startsWith('/')) return { reason: 'outside', stamp: new Disk('').stat(path)?.ctimeMs };
    const stats = disk.stat(path);
    const reason = stats && coverage.reasonAt(path, stats);
    return { stamp: stats?.ctimeMs, reason, version: reason ? undefined : disk.version(path) };
  };
  const lookAtAll = async (): Promise<Sighting[]> => {
    const sightings = [...paths].map(look);
    if (!sightings.some(({ reason }) => reason === 'ignored')) return sightings;
    coverage = coverageWith((await trackedThoughIgnored(services)).paths);
    return [...paths].map(look);
  };

  const first = await lookAtAll();
  return async () => {
    const last = await lookAtAll();
    const [changes, gaps]: [Change[], Gap[]] = [[], []];
    for (const [index, path] of [...paths].entries()) {
      const [before, after] = [first[index], last[index]];
      const reason = before?.reason ?? after?.reason;
      if (reason && before?.stamp !== after?.stamp && named.includes(path)) gaps.push({ path, reason });
      if (!reason && !isSame(before?.version, after?.version)) {
        changes.push({ path, before: before?.version, after: after?.version });
      }
    }
    return { changes, gaps };
  };
}
