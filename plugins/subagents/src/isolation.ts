import { join, relative } from 'node:path';
import { phases, type Effect, type Gate, type Middleware, type Run } from '@troupejs/core';
import { isInside } from '@troupejs/kit/files';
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
