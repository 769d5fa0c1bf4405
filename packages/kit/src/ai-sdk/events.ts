import { ModelError } from '@troupejs/core';
import { createParser } from 'eventsource-parser';
import type { Body } from '../http/fetch.ts';
import type { Exchange } from './protocol.ts';

const LARGEST_EVENT = 8 * 1024 * 1024;
/** How long a server has to send its usage and close the stream, once the reply is complete. */
const CLOSING_MS = 1000;
const LONGEST_OPENING = 64 * 1024;

/** The server-sent events that `watch` lets through, in the groups in which they arrive. */
export async function* eventsIn(body: Body, watch: Exchange['watch']): AsyncIterable<readonly object[]> {
  const decoder = new TextDecoder();
  const ready: object[] = [];
  let closing: NodeJS.Timeout | undefined;
  /** The start of the body, until it has shown itself to be a stream. */
  let opening = '';
  let hasEvents = false;
  let endsLine = false;
  const parser = createParser({
    maxBufferSize: LARGEST_EVENT,
    onError({ type, field, value = '' }) {
      if (type === 'max-buffer-size-exceeded')
        throw new ModelError('final', 'The model sent an event larger than 8 MiB.');
      // llama.cpp has used a field of its own for this.
      if (field === 'error') throw failureIn(value);
    },
    onEvent({ event: name, data }) {
      hasEvents = true;
      if (!data.trimStart().startsWith('{')) {
        if (name === 'error') throw failureIn(data);
        return;
      }
      const event = JSON.parse(data) as object;
      const verdict = watch?.(event);
      if (verdict === 'last') closing ??= setTimeout(() => body.cancel(), CLOSING_MS).unref();
      if (verdict !== 'skip') ready.push(event);
    },
  });
  try {
    for (let piece = await body.read(); piece; piece = await body.read()) {
      const text = decoder.decode(piece, { stream: true });
      if (!hasEvents) opening = (opening + text).trimStart().slice(0, LONGEST_OPENING);
      parser.feed(text);
      if (ready.length > 0) yield ready.splice(0);
      endsLine = text.endsWith('\n');
    }
    // Some servers leave out the blank line after their last event.
    if (endsLine) parser.feed('\n');
    if (ready.length > 0) yield ready;
  } catch (error) {
    if (!closing) throw error;
  } finally {
    clearTimeout(closing);
  }
  if (hasEvents || !/^[<{[]/.test(opening)) return;
  if (/^\{.*"error"\s*:\s*["{]/s.test(opening)) throw failureIn(opening);
  throw new ModelError(
    'final',
    'The endpoint answered with a page or a document, not a stream of events. Check its base URL.',
  );
}

/** A failure that came under HTTP 200, with the fields of the SDK's own error, so that both are read in one way. */
export function failureIn(responseBody: string, status?: number): Error {
  const [, stated] = /"(?:code|status(?:_code)?)":\s*"?([45]\d\d)\b/.exec(responseBody) ?? [];
  return Object.assign(new Error(responseBody), { statusCode: status ?? (Number(stated) || undefined), responseBody });
}
