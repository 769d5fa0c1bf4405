import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@troupejs/core';
import { errorCode } from '@troupejs/kit/files';
import type { Disk } from '../disk.ts';
import { isSameKept, type Journal, type Problem, type Step } from '../store/journal.ts';
import { isFolder, isSame, type Change } from '../version.ts';
import { carry, CONFLICT } from './merge.ts';
import { CHANGED_SINCE } from './plan.ts';
import { draftBeside, put, remove, whileWritable } from './put.ts';

export interface Applied {
  readonly problems: readonly Problem[];
  /** `false` when the system refused something, as on a full disk, so that another try may get further. */
  readonly isDone: boolean;
}

/** Carries a plan out, or what is left of it. Each file is looked at again first, so it can be run any number of times. */
export function applySteps(all: readonly Step[], journal: Journal, disk: Disk): Applied {
  const steps = all
    .filter(({ before, after }) => !isSameKept(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const problems = new Map<string, string>();
  let isDone = true;
  const attempt = (step: Step, act: (disk: Disk, change: Change) => void): void => {
    try {
      if (!problems.has(step.path)) act(disk, journal.load(step));
    } catch (error) {
      problems.set(step.path, messageOf(error));
      if ('syscall' in Object(error)) isDone = false;
    }
  };
  for (const draft of new Set(steps.map(({ path }) => draftBeside(path)))) {
    if (disk.canReach(draft)) rmSync(disk.locate(draft), { force: true });
  }
  // A folder is emptied before it goes, and made before it is filled.
  for (const step of steps.toReversed().filter(needsClearing)) attempt(step, clear);
  for (const step of steps.filter(({ after }) => after)) attempt(step, write);
  return { problems: Array.from(problems, ([path, why]) => ({ path, why })), isDone };
}

/** Only a file or a link can take the place of another in one step. */
function needsClearing({ before, after }: Step | Change): boolean {
  return before !== undefined && (after === undefined || isFolder(before) !== isFolder(after));
}

function clear(disk: Disk, { path, before, after }: Change): void {
  const current = disk.version(path);
  if (!current || isSame(current, after)) return;
  if (!isSame(current, before)) throw new Error(CHANGED_SINCE);
  try {
    whileWritable(disk, dirname(path), () => remove(disk, path, current));
  } catch (error) {
    if (errorCode(error) !== 'ENOTEMPTY') throw error;
    // Otherwise it simply stays, as the home of what is in it.
    if (after) throw new Error("it is now a folder, with files that are not the agent's", { cause: error });
  }
}

function write(disk: Disk, change: Change): void {
  const { path, after } = change;
  const current = disk.version(path);
  const target = carry(needsClearing(change) ? { path, after } : change, current);
  if (target === CONFLICT) throw new Error(CHANGED_SINCE);
  if (!target || isSame(target, current)) return;
  if (!disk.canReach(path)) throw new Error('its folder has been removed or replaced since');
  whileWritable(disk, dirname(path), () => put(disk, path, target, current));
}
