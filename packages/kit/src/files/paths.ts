import { realpathSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Environment } from '@troupejs/core';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isMissing(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

/** An absolute path from one that may be relative to `base` or start with `~/`. */
export function resolvePath(path: string, base: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? join(home, path.slice(1)) : resolve(base, path);
}

/** Where a path really leads, also when it, or the target of a link in it, does not exist yet. */
export async function realPathOf(path: string): Promise<string> {
  try {
    // Every call of a file tool asks this, and the thread pool takes longer to answer than the system does.
    return realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  const parent = await realPathOf(dirname(path));
  const here = join(parent, basename(path));
  const target = await readlink(here).catch(() => undefined);
  // Joined as text: `resolve` would fold a `..` away before the links ahead of it were followed.
  return target === undefined ? here : realPathOf(isAbsolute(target) ? target : `${parent}${sep}${target}`);
}

/** Compares whole segments. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  // Every call of a tool asks this several times, mostly of a plain path in the workspace.
  if (folder !== '' && path.startsWith(folder + sep) && !path.includes('..')) return true;
  const inner = relative(folder, path);
  return inner.split(sep)[0] !== '..' && !isAbsolute(inner);
}

/** The working folder and each one above it up to the project's root, nearest first. */
export function foldersUpToRoot({ cwd, projectRoot }: Pick<Environment, 'cwd' | 'projectRoot'>): string[] {
  const isLast = cwd === projectRoot || !isInside(projectRoot, cwd);
  return isLast ? [cwd] : [cwd, ...foldersUpToRoot({ cwd: dirname(cwd), projectRoot })];
}

/** The short form that a person would type. */
export function displayPath(path: string, { cwd, projectRoot, home }: Omit<Environment, 'env' | 'settings'>): string {
  if (isInside(projectRoot, path) && projectRoot !== home) return relative(cwd, path) || '.';
  return isInside(home, path) ? join('~', relative(home, path)) : path;
}

/** Troupe's own folders: `config` is what the user writes, and `state` is what Troupe remembers. */
export function troupeFolder(kind: 'config' | 'state', { env, home }: Pick<Environment, 'env' | 'home'>): string {
  const [chosen, usual] = kind === 'config' ? [env.XDG_CONFIG_HOME, '.config'] : [env.XDG_STATE_HOME, '.local/state'];
  return join(chosen && isAbsolute(chosen) ? chosen : join(home, usual), 'troupe');
}

/** Holds a record of each change to files for as long as it is under way. */
export function editJournalFolder(environment: Pick<Environment, 'env' | 'home'>): string {
  return join(troupeFolder('state', environment), 'edits');
}
