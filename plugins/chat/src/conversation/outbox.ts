import type { ContentPart, RunRequest } from '@troupejs/core';
import type { Attachment } from '../input/mentions.ts';

/** A message on its way. */
export interface Outgoing {
  /** As the user wrote it. */
  readonly text: string;
  readonly images?: readonly ContentPart[];
  readonly attachments?: readonly Attachment[];
  /** A command for the user's own shell, in place of a prompt. */
  readonly shell?: string;
  /** It needs a run of its own, with this in the request. */
  readonly request?: Partial<RunRequest>;
}

/** The messages that wait for a run: for its next turn, or for its end. */
export class Outbox {
  readonly steering: Outgoing[] = [];
  readonly queued: Outgoing[] = [];

  get size(): number {
    return this.steering.length + this.queued.length;
  }

  /** The next message for a new run. Plain messages that stand together go as one. */
  next(): Outgoing | undefined {
    const { queued } = this;
    queued.unshift(...this.steering.splice(0));
    const end = queued.findIndex(({ request, shell }) => request !== undefined || shell !== undefined);
    const messages = queued.splice(0, end < 0 ? Infinity : Math.max(1, end));
    if (messages.length < 2) return messages[0];
    return {
      text: messages.map(({ text }) => text).join('\n\n'),
      images: messages.flatMap(({ images = [] }) => images),
      attachments: messages.flatMap(({ attachments = [] }) => attachments),
    };
  }

  takeLast(): Outgoing | undefined {
    return this.queued.pop() ?? this.steering.pop();
  }

  takeAll(): Outgoing[] {
    return [...this.steering.splice(0), ...this.queued.splice(0)];
  }
}

export function contentOf({ text, images = [] }: Outgoing): ContentPart[] {
  return [{ type: 'text', text }, ...images];
}
