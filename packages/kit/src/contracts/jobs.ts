import { defineSlot, type Conversation, type Run } from '@troupejs/core';

/** A command that runs in the background, as the user sees it. */
export interface Job {
  readonly command: string;
  readonly agent: string;
  readonly startedAt: number;
  isRunning(): boolean;
  /** Its last few thousand characters. Reading them takes nothing from the agent. */
  tail(): string;
  stop(): Promise<void>;
}

const jobListSlot = defineSlot<Job[]>('jobList');
const backgroundSlot = defineSlot<{ waits: AbortController }>('background');

/** The jobs of a top-level conversation and of its subagents, oldest first. A tool adds those that it starts. */
export function jobsIn(conversation: Conversation): Job[] {
  return conversation.state(jobListSlot, () => []);
}

/** Aborts when the user no longer wants this run to wait. A tool that can leave its work running then returns. */
export function backgroundSignal(run: Run): AbortSignal {
  return backgroundOf(run).waits.signal;
}

export function moveToBackground(run: Run): void {
  const state = backgroundOf(run);
  state.waits.abort();
  state.waits = new AbortController();
}

function backgroundOf(run: Run): { waits: AbortController } {
  return run.state(backgroundSlot, () => ({ waits: new AbortController() }));
}
