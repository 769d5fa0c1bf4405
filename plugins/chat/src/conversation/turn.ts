import type { Message, Run, RunEvent } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import type { Choices } from './choices.ts';
import type { Outgoing } from './outbox.ts';

/** One run at the top of a conversation, as the chat follows it. */
export class Turn {
  readonly startedAt = Date.now();
  readonly stopper = new AbortController();
  readonly isPlanning: boolean;
  run: Run | undefined;
  /** The agent has answered, and the run lasts only for what it left in the background. */
  isIdle = false;
  /** The calls of the latest reply that have not ended. */
  readonly openCalls = new Set<string>();
  /** What was typed for each message that has been posted and is not yet in the history. */
  readonly posted = new Map<Message, string>();
  /** Its message goes back to the editor, and the model is not to see it. */
  isWithdrawn = false;
  hasOutput = false;
  isInHistory = false;
  private readonly chosen: string;

  constructor(
    readonly message: Outgoing,
    choices: Choices,
  ) {
    this.isPlanning = choices.isPlanning;
    this.chosen = keyOf(choices);
  }

  get isStopping(): boolean {
    return this.stopper.signal.aborted;
  }

  /** Whether the next message is meant for another agent or model than this run has. */
  isOutdatedBy(choices: Choices): boolean {
    return keyOf(choices) !== this.chosen;
  }

  read(event: RunEvent, run: Run): void {
    this.run = run;
    if (event.type === 'delta' && event.kind === 'text') this.hasOutput = true;
    if (event.type !== 'message') return;
    const { message } = event;
    this.isInHistory ||= message.role === 'user' && !message.meta;
    if (message.role !== 'assistant') return;
    for (const part of message.content) if (part.type === 'tool-call') this.openCalls.add(part.id);
    this.hasOutput ||= this.openCalls.size > 0 || textOf(message) !== '';
  }
}

function keyOf({ agent, isPlanning, picked, options }: Choices): string {
  return JSON.stringify([agent.id, isPlanning, picked?.model, options.model, options.effort]);
}
