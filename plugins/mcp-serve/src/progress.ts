import type { Run, RunEvent } from '@troupejs/core';
import { describeCall, oneLine } from '@troupejs/kit/text';

/** Hosts give up on a call that is silent for half a minute or so, and one answer of a model can take longer. */
const HEARTBEAT_MS = 10_000;

/** Says what a tree is doing, with a count that only rises. */
export class Progress {
  private count = 0;
  private latest = 'Starting';
  private readonly heartbeat = setInterval(() => this.say(this.latest), HEARTBEAT_MS);

  constructor(private readonly send: (count: number, message: string) => void) {}

  note(event: RunEvent, run: Run): void {
    const news = newsOf(event);
    if (news !== undefined) this.say(oneLine(`${run.agent.id}: ${news}`, 300));
  }

  stop(): void {
    clearInterval(this.heartbeat);
  }

  private say(message: string): void {
    this.latest = message;
    this.send(++this.count, message);
  }
}

function newsOf(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run-start':
      return `started on ${event.model}`;
    case 'tool-start':
      return describeCall(event.call);
    case 'tool-end':
      return event.denial && `${describeCall(event.call)} was refused`;
    case 'retry':
      return `trying again. ${event.reason}`;
    case 'notice':
      return event.message;
    default:
      return undefined;
  }
}
