import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf, TroupeError, type Run } from '@troupejs/core';
import { realPathOf, troupeFolder } from '@troupejs/kit/files';
import { gitIn, type Git } from '@troupejs/kit/git';
import { isUntouched } from './untouched.ts';

export interface Worktree {
  readonly path: string;
  readonly branch: string;
  /** The run's working folder within it. */
  readonly cwd: string;
  /** The root of the checkout that it stands in for. */
  readonly checkout: string;
  /** How many commits of that checkout's branch it lacks. */
  readonly lacks: number;
  /** It was made just now, and not found as an earlier task left it. */
  readonly isNew: boolean;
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
  const isNew = !existsSync(path);
  const madeBranch = isNew ? await create(git, path, `troupe/${name}`) : undefined;
  // After the project has been renamed, the two no longer find each other.
  if (!isNew) await git('worktree', 'repair', path).catch(() => undefined);
  const cwd = resolve(path, prefix);
  await mkdir(cwd, { recursive: true });

  const inside = await gitIn(path, services);
  const start = (await inside('rev-parse', 'HEAD')).trim();
  const branch = (await inside('branch', '--show-current')).trim() || `troupe/${name}`;
  const lacks = Number(await git('rev-list', '--count', `${start}..HEAD`).catch(() => 0));
  const removeIfUnchanged = async (): Promise<boolean> => {
    if (!isNew || (await git('rev-parse', branch)).trim() !== start || !(await isUntouched(path, start, services)))
      return false;
    await git('worktree', 'remove', '--force', path);
    if (madeBranch) await git('branch', '--delete', '--force', madeBranch);
    return true;
  };
  // When in doubt it stays, and the receipt says where.
  return {
    path,
    branch,
    cwd,
    checkout,
    lacks,
    isNew,
    removeIfUnchanged: () => inTurn(removeIfUnchanged).catch(() => false),
  };
}

/** Gives the name of the branch, if it had to make one. An earlier task's branch is taken up again, with its commits. */
async function create(git: Git, path: string, usual: string): Promise<string | undefined> {
  const commitOf = async (revision: string): Promise<string> => (await git('rev-parse', '--verify', revision)).trim();
  const succeeds = (work: Promise<unknown>): Promise<boolean> =>
    work.then(
      () => true,
      () => false,
    );
  const earlier = await commitOf(`refs/heads/${usual}`).catch(() => undefined);
  // A folder that was simply deleted is still on git's list.
  await succeeds(git('worktree', 'remove', '--force', path));
  if (earlier && (await succeeds(git('worktree', 'add', '--quiet', path, usual)))) return undefined;

  // If there is such a branch, the user has checked it out.
  const branch = earlier ? `${usual}-${Date.now().toString(36)}` : usual;
  const base = earlier ?? (await commitOf('refs/remotes/origin/HEAD').catch(() => commitOf('HEAD')));
  await git('worktree', 'add', '--quiet', '-b', branch, path, base);
  return branch;
}
