import { Readable } from 'node:stream';
import type { Conversation, RunEvent, RunRequest } from '@troupejs/core';

/** Sends a message and yields its events, up to the top-level `run-end`. Leaving the loop early interrupts the run. */
export async function* streamEvents(conversation: Conversation, request: RunRequest): AsyncIterable<RunEvent> {
  const events = new Readable({ objectMode: true, read: () => undefined });
  const left = new AbortController();
  const signal = request.signal ? AbortSignal.any([request.signal, left.signal]) : left.signal;
  const ended = conversation
    .send({
      ...request,
      signal,
      onEvent(event, source) {
        request.onEvent?.(event, source);
        events.push(event);
      },
    })
    .finally(() => events.push(null));
  // A failure to start is thrown below, after the events that came before it.
  ended.catch(() => undefined);
  try {
    yield* events;
  } finally {
    left.abort();
    await ended;
  }
}
