import { ModelError } from '@troupejs/core';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A dead stream can send keep-alives for ever, so a request may be queued for only this many idle timeouts. */
const QUEUE_FACTOR = 4;

/** Gives up on a stream that has gone quiet. Until its first content, any byte shows that it is still queued. */
export class SilenceTimer {
  private readonly idle: NodeJS.Timeout;
  private queued: NodeJS.Timeout | undefined;
  private complaint: string | undefined;

  constructor(seconds: number, giveUp: () => void) {
    const after = (time: number, what: string): NodeJS.Timeout =>
      setTimeout(
        () => {
          this.complaint ??= `${what} for ${time} s`;
          giveUp();
        },
        Math.min(time * 1000, LONGEST_TIMER_MS),
      );
    this.idle = after(seconds, 'sent nothing');
    this.queued = after(seconds * QUEUE_FACTOR, 'sent nothing but keep-alives');
  }

  sawBytes(): void {
    if (this.queued) this.idle.refresh();
  }

  sawContent(): void {
    clearTimeout(this.queued);
    this.queued = undefined;
    this.idle.refresh();
  }

  /** Why it gave up, if it has. */
  failure(model: string): ModelError | undefined {
    const advice = 'If it is only slow, raise "limits.idleTimeoutSeconds".';
    return this.complaint === undefined
      ? undefined
      : new ModelError('transient', `${model} ${this.complaint}. ${advice}`);
  }

  stop(): void {
    clearTimeout(this.idle);
    clearTimeout(this.queued);
    this.queued = undefined;
  }
}
