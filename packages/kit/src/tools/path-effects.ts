import { lstat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { Effect, Run, ToolContext } from '@troupejs/core';
import { isInside, realPathOf, resolvePath } from '../files/index.ts';

/** A path from the model as an absolute one. */
export function pathIn(run: Run, path: string): string {
  return resolvePath(path, run.cwd, run.services.environment.home);
}

/** An absolute path as the model should see it: relative to the workspace, if it is in there. */
export function shownPath(run: Run, path: string): string {
  return isInside(run.cwd, path) ? relative(run.cwd, path) || '.' : path;
}

export async function reads(run: Run, given: string): Promise<Effect> {
  const path = pathIn(run, given);
  return { type: 'read', path, realPath: await realPathOf(path) };
}

/** Without `change`, it is a creation or a modification by whether the file exists. */
export async function writes(run: Run, given: string, change?: 'create' | 'modify' | 'delete'): Promise<Effect> {
  const path = pathIn(run, given);
  const realPath = await realPathOf(path);
  change ??= (await lstat(realPath).catch(() => undefined)) ? 'modify' : 'create';
  return { type: 'write', path, realPath, change };
}

/** Deleting a link removes the link, so only the links above it are followed. */
export async function deletes(run: Run, given: string): Promise<Effect> {
  const path = pathIn(run, given);
  return { type: 'write', path, realPath: join(await realPathOf(dirname(path)), basename(path)), change: 'delete' };
}

/** The real path of an effect worked out at the moment of use. Throws unless the gates agreed to just that. */
export function agreedPath({ effects }: ToolContext, effect: Effect): string {
  if (!('path' in effect)) throw new TypeError(`An effect of the type "${effect.type}" has no path.`);
  if (effects.some((agreed) => JSON.stringify(agreed) === JSON.stringify(effect)))
    return effect.realPath ?? effect.path;
  throw new Error(
    `${effect.path} was created, removed or linked elsewhere after this call was checked. Look at it again.`,
  );
}
