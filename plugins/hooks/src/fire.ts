import { messageOf, type Run } from '@troupejs/core';
import type { HookAnswer, Occasion } from '@troupejs/kit/contracts';
import { perConversation } from '@troupejs/kit/tools';
import { dueOn, type Due } from './select.ts';

export interface Outcome extends HookAnswer {
  /** It gave no answer, for this reason. */
  readonly broken?: { readonly reason: string; readonly cannotStart?: boolean };
}

export type Heard = Due & Outcome;

const unfinished = perConversation((conversation) => {
  const running = new Set<Promise<unknown>>();
  conversation.onClose(async () => {
    await Promise.all(running);
  });
  return running;
});

/** Runs one hook, and does what holds at every moment: it shows its notice, and stops the run if the hook says so. */
export async function fire(due: Due, run: Run): Promise<Outcome> {
  if (due.hook.inBackground) {
    leaveRunning(
      run,
      execute(due, run).then(({ broken }) => broken && warn(run, broken.reason)),
    );
    return {};
  }
  const outcome = await execute(due, run, run.signal);
  run.signal.throwIfAborted();
  if (outcome.notice) warn(run, `A ${due.hook.event} hook says: ${outcome.notice}`);
  if (outcome.halt) run.stop('limit', `A ${due.hook.event} hook stopped the run: ${outcome.halt}`);
  return outcome;
}

/** Runs hooks that guard nothing, one after another, so that one which is broken is only a warning. */
export async function fireAll(due: readonly Due[], run: Run): Promise<Heard[]> {
  const heard: Heard[] = [];
  for (const each of due) {
    if (run.signal.aborted) break;
    const outcome = await fire(each, run);
    if (outcome.broken) warn(run, outcome.broken.reason);
    heard.push({ ...each, ...outcome });
  }
  return heard;
}

export function announce(occasion: Occasion, run: Run): Promise<Heard[]> {
  return fireAll(dueOn(occasion, run), run);
}

/** Without a signal, only the hook's own time limit ends it. */
export async function execute(due: Due, run: Run, signal?: AbortSignal): Promise<Outcome> {
  const { action } = due.hook;
  if (action.type === 'command') return (await import('./command.ts')).runCommand(due, action, run, signal);
  if (action.type === 'prompt') return (await import('./prompt.ts')).askModel(due, action, run);
  return {
    decision: 'ask',
    reason: `Troupe cannot run a hook of the type ${action.kind}, so you decide in its place.`,
  };
}

/** The conversation waits for it only when it closes. */
export function leaveRunning(run: Run, work: Promise<unknown>): void {
  const running = unfinished(run.root.conversation);
  const done: Promise<unknown> = work
    .catch((error: unknown) => run.signal.aborted || warn(run, messageOf(error)))
    .finally(() => running.delete(done));
  running.add(done);
}

export function objectionsIn(heard: readonly Heard[]): string[] {
  return heard.filter(({ decision }) => decision === 'deny').map(said);
}

export function contextIn(heard: readonly Heard[]): string[] {
  return heard.flatMap(({ hook, context }) => (context ? `A ${hook.event} hook adds: ${context}` : []));
}

export function said({ hook, reason }: Pick<Heard, 'hook' | 'reason'>): string {
  return `A ${hook.event} hook says: ${reason ?? 'no reason was given.'}`;
}

function warn(run: Run, message: string): void {
  run.emit({ type: 'notice', severity: 'warning', message });
}
