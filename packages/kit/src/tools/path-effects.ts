import { lstat } from 'node:fs/promises';
import type { Effect, Run } from '@troupejs/core';
import { realPathOf, resolvePath } from '../files/index.ts';

/** A path from the model as an absolute one. */
export function pathIn(run: Run, path: string): string {
  return resolvePath(path, run.cwd, run.services.environment.home);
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
