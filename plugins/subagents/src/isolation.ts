import { join, relative } from 'node:path';
import { phases, type Effect, type Gate, type Middleware, type Run } from '@troupejs/core';
import { isInside } from '@troupejs/kit/files';
import { plural, userMessage } from '@troupejs/kit/text';
import type { Worktree } from './worktree.ts';

const worktrees = new WeakMap<Run, Worktree>();

/** Moves an agent with `isolation: worktree` into a git worktree, which is kept only if the agent changed it. */
export const isolation: Middleware = {
  name: 'worktree',
  order: phases.place,
  honours: ['worktree'],
  async run(run, next) {
    if (run.agent.isolation !== 'worktree') return next();
    const worktree = await (await import('./worktree.ts')).openWorktree(run);
    worktrees.set(run, worktree);
    tellOf(worktree, run);
    const receipt = await next({ cwd: worktree.cwd }).catch(async (error: unknown) => {
      await worktree.removeIfUnchanged();
      throw error;
    });
    if (await worktree.removeIfUnchanged()) return receipt;
    const { path, branch } = worktree;
    run.emit({ type: 'notice', severity: 'info', message: `Its changes are in ${path}, on the branch ${branch}.` });
    return { ...receipt, worktree: { path, branch } };
  },
};

export const WORKTREE_EVENT = 'worktree';

/** On record before any work is done there, so that it can be found after a kill. */
export type WorktreeFacts = Pick<Worktree, 'path' | 'branch' | 'lacks'>;

function tellOf({ path, branch, lacks, isNew }: Worktree, run: Run): void {
  run.emit({ type: 'custom', name: WORKTREE_EVENT, data: { path, branch, lacks } satisfies WorktreeFacts });
  const missing = `lacks ${plural(lacks, 'commit')} of the branch that is checked out`;
  if (lacks > 0) {
    const message = `The worktree of ${run.agent.id} ${missing}, because it starts from the default branch. Push them there, or merge them into ${branch}.`;
    run.emit({ type: 'notice', severity: 'warning', message });
  }
  const notes = [
    isNew &&
      run.conversation.messages.length > 0 &&
      'Your worktree has been made anew. What you had not committed is not in it.',
    isNew && lacks > 0 && `Your worktree ${missing}, so code that your task speaks of may be absent. If it is, say so.`,
  ].filter(Boolean);
  if (notes.length > 0) run.post(userMessage(notes.join(' '), { worktree: true }));
}

/** Keeps an isolated agent and its descendants out of the checkout that they were moved from. */
export const mainCheckoutGate: Gate = {
  name: 'worktree',
  check({ effects }, run) {
    const [own, ...outer] = worktreesAround(run);
    if (!own) return undefined;
    for (const { checkout } of [own, ...outer]) {
      const path = effects.map((effect) => trespass(effect, checkout, own.path)).find(Boolean);
      if (path === undefined) continue;
      const instead = join(own.path, relative(checkout, path));
      return {
        decision: 'deny',
        reason: `This agent works in a worktree, and ${path} is the main checkout's. Use ${instead}.`,
      };
    }
    return undefined;
  },
};

function worktreesAround(run: Run | undefined): Worktree[] {
  return run ? [worktrees.get(run) ?? [], worktreesAround(run.parent)].flat() : [];
}

function trespass(effect: Effect, checkout: string, worktree: string): string | undefined {
  const isClosed = (path: string): boolean => isInside(checkout, path) && !isInside(worktree, path);
  if (effect.type === 'write') return [effect.realPath ?? effect.path].find(isClosed);
  if (effect.type !== 'execute') return undefined;
  if (effect.cwd !== undefined && isClosed(effect.cwd)) return effect.cwd;
  const [, ...afterEachMention] = effect.command.replaceAll(worktree, '').split(checkout);
  return afterEachMention.some((rest) => !/^[\w.-]/.test(rest)) ? checkout : undefined;
}
