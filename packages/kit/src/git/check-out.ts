import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { TroupeError, type Services } from '@troupejs/core';
import { gitIn } from './git.ts';

/**
 * Writes the files of a revision of the project into an empty folder, and an index beside it for the while.
 * Unlike `git archive`, it leaves none out at the revision's own request.
 */
export async function checkOut(revision: string, folder: string, services: Services): Promise<void> {
  const { projectRoot, cwd } = services.environment;
  const index = `${folder}.index`;
  // With the project as its work tree, git would convert the files by the attributes that are checked out there.
  const git = await gitIn(projectRoot, services, {
    GIT_WORK_TREE: folder,
    GIT_INDEX_FILE: index,
    GIT_LFS_SKIP_SMUDGE: '1',
  });
  const tree = await git('rev-parse', '--verify', '--end-of-options', `${revision}^{tree}`).catch((cause: Error) => {
    const step = existsSync(join(projectRoot, '.git')) ? 'In a shallow clone, fetch it first.' : 'Run this in a clone.';
    const message = `Cannot find the revision "${revision}". ${cause.message} ${step}`;
    throw new TroupeError('no-revision', message, { cause });
  });
  try {
    await git('read-tree', '--no-sparse-checkout', tree.trim());
    await git('checkout-index', '--all');
  } finally {
    await rm(index, { force: true });
  }
  await mkdir(join(folder, relative(projectRoot, cwd)), { recursive: true });
}
