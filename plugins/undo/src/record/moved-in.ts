import type { Stats } from 'node:fs';
import type { Disk } from '../disk.ts';
import { isFolder } from '../version.ts';
import { FINE_TICK_MS } from './scan.ts';
import type { Difference } from './tree.ts';

/** After `mv .env config`, the file looks new. No record could bring it back under its old name, so an undo must not delete it. */
export function sparingMovedIn({ changes, gaps }: Difference, disk: Disk, since: number): Difference {
  const recorded = new Set(changes.map(({ before }) => before?.inode));
  const isMovedIn = ({ path, before, after }: Difference['changes'][number]): boolean => {
    if (before || !after || isFolder(after) || recorded.has(after.inode)) return false;
    const stats = disk.stat(path);
    return stats?.nlink === 1 && birthOf(stats) < since - FINE_TICK_MS;
  };
  const spared = new Set(changes.filter(isMovedIn));
  return {
    changes: changes.filter((change) => !spared.has(change)),
    gaps: [...gaps, ...Array.from(spared, ({ path }) => ({ path, reason: 'moved-in' as const }))],
  };
}

/** Some file systems keep no such time, and macOS sets it back along with that of modification, as `cp -p` does. */
function birthOf({ birthtimeMs, mtimeMs }: Stats): number {
  const isKnown = birthtimeMs % 1000 !== 0 && (process.platform !== 'darwin' || birthtimeMs !== mtimeMs);
  return isKnown ? birthtimeMs : Infinity;
}
