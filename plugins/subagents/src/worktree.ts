import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf, TroupeError, type Run } from '@troupejs/core';
import { realPathOf, troupeFolder } from '@troupejs/kit/files';
import { gitIn } from '@troupejs/kit/git';

export interface Worktree {
  readonly path: string;
  readonly branch: string;
  /** The run's working folder within it. */
  readonly cwd: string;
  /** The root of the checkout that it stands in for. */
  readonly checkout: string;
  removeIfUnchanged(): Promise<boolean>;
}

/** git does not guard its list of worktrees against two commands that change it at once. */
let lastChange: Promise<unknown> = Promise.resolve();

function inTurn<T>(change: () => Promise<T>): Promise<T> {
  const done = lastChange.then(change);
  lastChange = done.catch(() => undefined);
  return done;
}

/** The worktree of a run's conversation: the one that it changed before, or a new one off the default branch. */
export async function openWorktree(run: Run): Promise<Worktree> {
  try {
    return await inTurn(() => open(run));
  } catch (cause) {
    const message = `${run.agent.id} must work in a git worktree, and none could be made. ${messageOf(cause)} Use a repository with a commit, or take "isolation" out of ${run.agent.source.path ?? 'its definition'}.`;
    throw new TroupeError('no-worktree', message, { cause });
  }
}

async function open({ cwd: from, conversation, services }: Run): Promise<Worktree> {
  const git = await gitIn(from, services);
  const [checkout = '', prefix = ''] = (await git('rev-parse', '--show-toplevel', '--show-prefix')).split('\n');
  const name = createHash('sha256').update(conversation.id).digest('hex').slice(0, 10);
  const path = await realPathOf(join(troupeFolder('state', services.environment), 'worktrees', name));
  const place = { path, branch: `troupe/${name}`, cwd: resolve(path, prefix), checkout };
  if (existsSync(path)) return { ...place, removeIfUnchanged: async () => false };

  const commitOf = async (revision: string): Promise<string> => (await git('rev-parse', '--verify', revision)).trim();
  const base = await commitOf('refs/remotes/origin/HEAD').catch(() => commitOf('HEAD'));
  await git('worktree', 'add', '--quiet', '-b', place.branch, path, base);
  await mkdir(place.cwd, { recursive: true });

  const removeIfUnchanged = async (): Promise<boolean> => {
    const inside = await gitIn(path, services);
    const changes = await inside('status', '--porcelain', '--ignored', '--untracked-files=all', '--ignore-submodules');
    const heads = await inside('rev-parse', 'HEAD', place.branch);
    if (changes !== '' || heads !== `${base}\n${base}\n`) return false;
    await git('worktree', 'remove', '--force', path);
    await git('branch', '--delete', '--force', place.branch);
    return true;
  };
  // When in doubt it stays, and the receipt says where.
  return { ...place, removeIfUnchanged: () => inTurn(removeIfUnchanged).catch(() => false) };
}
