import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { TroupeError, type Runtime } from '@troupejs/core';
import type { Scratch } from '@troupejs/kit/files';
import { gitIn } from '@troupejs/kit/git';

/** Writes the files of a revision into the scratch project. Unlike `git archive`, it leaves none out at the revision's own request. */
export async function checkOut(revision: string, runtime: Runtime, { root, project }: Scratch): Promise<void> {
  const { projectRoot, cwd } = runtime.environment;
  const git = await gitIn(projectRoot, runtime, { GIT_INDEX_FILE: join(root, 'index'), GIT_LFS_SKIP_SMUDGE: '1' });
  const tree = await git('rev-parse', '--verify', '--end-of-options', `${revision}^{tree}`).catch((cause: Error) => {
    const step = existsSync(join(projectRoot, '.git')) ? 'In a shallow clone, fetch it first.' : 'Run this in a clone.';
    const message = `Cannot find the revision "${revision}". ${cause.message} ${step}`;
    throw new TroupeError('no-revision', message, { cause });
  });
  await git('read-tree', '--no-sparse-checkout', tree.trim());
  await git('checkout-index', '--all', `--prefix=${project}${sep}`);
  await mkdir(join(project, relative(projectRoot, cwd)), { recursive: true });
}
