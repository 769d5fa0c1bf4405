import { ModelError } from '@troupejs/core';
import { createParser } from 'eventsource-parser';
import type { Body } from '../http/fetch.ts';
import type { Exchange } from './protocol.ts';

const LARGEST_EVENT = 8 * 1024 * 1024;
/** How long a server has to send its usage and close the stream, once the reply is complete. */
const CLOSING_MS = 1000;

/** The server-sent events that `watch` lets through, in the groups in which they arrive. */
export async function* eventsIn(body: Body, watch: Exchange['watch']): AsyncIterable<readonly object[]> {
  const decoder = new TextDecoder();
  const ready: object[] = [];
  let closing: NodeJS.Timeout | undefined;
  let opening = '';
  let hasEvents = false;
  const parser = createParser({
    maxBufferSize: LARGEST_EVENT,
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded')
        throw new ModelError('final', 'The model sent an event larger than 8 MiB.');
    },
    onEvent({ data }) {
      hasEvents = true;
      if (!data.trimStart().startsWith('{')) return;
      const event = JSON.parse(data) as object;
      const verdict = watch?.(event);
      if (verdict === 'last') closing ??= setTimeout(() => body.cancel(), CLOSING_MS).unref();
      if (verdict !== 'skip') ready.push(event);
    },
  });
  try {
    for (let piece = await body.read(); piece; piece = await body.read()) {
      const text = decoder.decode(piece, { stream: true });
      opening ||= text.trimStart().slice(0, 1);
      parser.feed(text);
      if (ready.length > 0) yield ready.splice(0);
    }
  } catch (error) {
    if (!closing) throw error;
  } finally {
    clearTimeout(closing);
  }
  if (hasEvents || !/^[<{[]/.test(opening)) return;
  throw new ModelError(
    'final',
    'The endpoint answered with a page or a document, not a stream of events. Check its base URL.',
  );
}
