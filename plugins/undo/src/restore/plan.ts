import { basename, dirname } from 'node:path';
import { messageOf } from '@troupejs/core';
import { foldersAbove, shown, type Disk } from '../disk.ts';
import type { Direction, Journal, Problem, Step } from '../store/journal.ts';
import type { Change } from '../version.ts';
import { carry, CONFLICT } from './merge.ts';
import { toReverse, type Move, type Story } from './story.ts';

export const CHANGED_SINCE = 'it has been changed since, and the two changes cannot be merged';

/** Works out what each file is to become, and keeps both versions, so that the move can be finished or reversed. */
export function planMove(direction: Direction, story: Story, journal: Journal, disk: Disk): Move {
  const [steps, problems]: [Step[], Problem[]] = [[], []];
  const isThere = exactNames(disk);
  const reversal = (path: string, reversed: readonly Step[]): Change | Problem => {
    try {
      const current = isThere(path) ? disk.version(path) : undefined;
      let target = current;
      for (const { before, after } of reversed.toReversed().map((step) => journal.load(step))) {
        const carried = carry({ path, before: after, after: before }, target);
        if (carried === CONFLICT) return { path, why: CHANGED_SINCE };
        target = carried;
      }
      return { path, before: current, after: target };
    } catch (error) {
      return { path, why: messageOf(error) };
    }
  };
  const pending = toReverse(story, direction);
  for (const [path, reversed] of pending) {
    const change = reversal(path, reversed);
    if ('why' in change) problems.push(change);
    else steps.push(journal.keep(change));
  }
  return { direction, time: Date.now(), ...sparingRenamed(steps, problems, pending), isDone: false };
}

/** A renamed file that cannot have its old name back keeps the new one. */
function sparingRenamed(
  steps: readonly Step[],
  problems: readonly Problem[],
  pending: ReadonlyMap<string, readonly Step[]>,
): Pick<Move, 'steps' | 'problems'> {
  const homeless = new Map(problems.map(({ path }) => [pending.get(path)?.[0]?.before?.hash, path]));
  const isSpared = ({ before, after }: Step): boolean => !after && !!before?.size && homeless.has(before.hash);
  const spared = steps.filter(isSpared).map(({ path, before }) => {
    return { path, why: `it holds what ${shown(homeless.get(before?.hash) ?? '')} held` };
  });
  return { steps: steps.filter((step) => !isSpared(step)), problems: [...problems, ...spared] };
}

/** Where case is ignored, a file that was renamed from `A` to `a` would seem to be there under both names. */
function exactNames(disk: Disk): (path: string) => boolean {
  const listings = new Map<string, ReadonlySet<string>>();
  const isListed = (path: string): boolean => {
    const folder = dirname(path);
    if (!listings.has(folder)) listings.set(folder, new Set(disk.list(folder)));
    return listings.get(folder)?.has(basename(path)) === true;
  };
  return (path) => disk.canReach(path) && [...foldersAbove(path), path].every(isListed);
}
