import type { Run, ToolContext } from '@troupejs/core';
import { jobsIn, userSlot } from '@troupejs/kit/contracts';
import type { Command } from './command.ts';

const PROGRESS_MS = 100;
const PROGRESS_CHARACTERS = 2000;

/** Reports the last lines of a command while `waiting` lasts, if anybody is there to see them. */
export async function showProgress(
  command: Command,
  { run, callId }: ToolContext,
  waiting: Promise<void>,
): Promise<void> {
  let shown = '';
  const show = (): void => {
    const text = command.tail.slice(-PROGRESS_CHARACTERS);
    if (text !== shown) run.emit({ type: 'tool-progress', callId, text });
    shown = text;
  };
  const timer = run.services.find(userSlot) && setInterval(show, PROGRESS_MS);
  await waiting;
  clearInterval(timer);
}

export function listForUser(command: Command, startedAt: number, run: Run): void {
  jobsIn(run.root.conversation).push({
    command: command.text,
    agent: run.agent.name,
    startedAt,
    isRunning: () => command.isAlive,
    tail: () => command.tail,
    stop: () => command.end('The user stopped it.'),
  });
}
