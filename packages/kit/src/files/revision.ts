import { join, relative } from 'node:path';
import type { Environment } from '@troupejs/core';
import { isInside } from './paths.ts';

declare module '@troupejs/core' {
  interface Environment {
    /** The project's set-up comes from this revision, whose files lie in `root`. Agents still work in `projectRoot`. */
    readonly revision?: { readonly name: string; readonly root: string };
  }
}

export type RevisedProject = Pick<Environment, 'projectRoot' | 'home' | 'revision'>;

/** Where to read a file that configures or instructs. Everywhere else, it keeps its path in the project. */
export function inRevision(path: string, { projectRoot, home, revision }: RevisedProject): string {
  if (!revision || !isInside(projectRoot, path) || isInside(revision.root, path)) return path;
  // Some CI services put the home folder inside the checkout.
  const isUsers = home !== projectRoot && isInside(projectRoot, home) && isInside(home, path);
  return isUsers ? path : join(revision.root, relative(projectRoot, path));
}

/** The reverse of `inRevision`. */
export function inProject(path: string, { projectRoot, revision }: RevisedProject): string {
  return revision && isInside(revision.root, path) ? join(projectRoot, relative(revision.root, path)) : path;
}
