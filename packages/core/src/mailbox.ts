import type { Message } from './contract/index.ts';

/** The messages that were posted to a run, until they can join its history. */
export class Mailbox {
  private readonly waiting: Message[] = [];
  private arrival = new AbortController();
  isOpen = true;

  /** Aborted for as long as a message waits. */
  get posted(): AbortSignal {
    return this.arrival.signal;
  }

  post(message: Message): boolean {
    if (!this.isOpen) return false;
    this.waiting.push(message);
    this.arrival.abort();
    return true;
  }

  take(): Message[] {
    if (this.posted.aborted) this.arrival = new AbortController();
    return this.waiting.splice(0);
  }

  close(): Message[] {
    this.isOpen = false;
    return this.take();
  }
}
