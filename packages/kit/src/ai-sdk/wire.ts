import { ModelError } from '@troupejs/core';
import { createParser } from 'eventsource-parser';
import { toResponse, type Body, type Send } from '../http/fetch.ts';
import type { Exchange, Outgoing } from './protocol.ts';

const LARGEST_EVENT = 8 * 1024 * 1024;
const LARGEST_ERROR = 64 * 1024;
/** How long a server has to send its usage and close the stream, once the reply is complete. */
const CLOSING_MS = 1000;

interface Hooks extends Pick<Exchange, 'extraBody' | 'outgoing' | 'unframe' | 'watch'> {
  /** Added to the address. */
  readonly query?: Readonly<Record<string, string>>;
  readonly onBytes: () => void;
}

/** The `fetch` that the SDK gets for one call. It applies the exchange's hooks, and bounds what comes back. */
export function wireFor(send: Send, current: () => Hooks): typeof fetch {
  return async (address, init = {}) => {
    const { extraBody, watch, query = {}, outgoing = (same) => same, ...hooks } = current();
    const target = new URL(address as string | URL);
    for (const [name, value] of Object.entries(query)) target.searchParams.set(name, value);
    const written = { url: target, headers: withoutBlanks(init.headers), body: withFields(init.body, extraBody) };
    const { url, ...request } = typeof written.body === 'string' ? await outgoing(written as Outgoing) : written;
    const answer = await send(url, { ...init, ...request });
    if (answer.body && answer.status >= 300) return toError(toResponse(answer));
    const body = answer.body && incoming(answer.body, hooks);
    if (!body || !watch) return toResponse({ ...answer, body });
    // This is all that the SDK reads of a stream of events, and a real `Response` would slow the start.
    return { ...answer, ok: true, body: ReadableStream.from(watched(body, watch)) } as unknown as Response;
  };
}

function incoming(body: Body, { onBytes, unframe }: Pick<Hooks, 'onBytes' | 'unframe'>): Body {
  return {
    async read() {
      const piece = await body.read();
      onBytes();
      return piece && unframe ? Buffer.from(unframe(piece)) : piece;
    },
    cancel: () => body.cancel(),
  };
}

/** A server that needs no key gets no header for one. */
function withoutBlanks(headers: RequestInit['headers'] = {}): Record<string, string> {
  const pairs = (Symbol.iterator in headers ? [...headers] : Object.entries(headers)) as [string, string][];
  const filled = pairs.filter(([, value]) => !['', 'Bearer'].includes(value.trim()));
  return Object.fromEntries(filled.map(([name, value]) => [name.toLowerCase(), value]));
}

/** Joined as text, because parsing the whole history again would slow every turn. */
function withFields(body: RequestInit['body'], fields: object = {}): RequestInit['body'] {
  const added = JSON.stringify(fields);
  return typeof body === 'string' && added !== '{}' ? `${body.slice(0, -1)},${added.slice(1)}` : body;
}

async function toError(response: Response): Promise<Response> {
  return new Response(response.headers.get('location') ?? (await startOf(response)), response);
}

async function startOf({ body }: Response): Promise<string> {
  let text = '';
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    if (text.length > LARGEST_ERROR) break;
  }
  return text.slice(0, LARGEST_ERROR);
}

async function* watched(body: Body, watch: NonNullable<Exchange['watch']>): AsyncIterable<Uint8Array> {
  const decoder = new TextDecoder();
  const ready: string[] = [];
  let closing: NodeJS.Timeout | undefined;
  let [opening, events] = ['', 0];
  const parser = createParser({
    maxBufferSize: LARGEST_EVENT,
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded')
        throw new ModelError('final', 'The model sent an event larger than 8 MiB.');
    },
    onEvent({ data }) {
      events++;
      if (!data.trimStart().startsWith('{')) return;
      const event = JSON.parse(data) as object;
      const verdict = watch(event);
      if (verdict === 'last') closing ??= setTimeout(() => body.cancel(), CLOSING_MS).unref();
      if (verdict !== 'skip') ready.push(`data: ${JSON.stringify(event)}\n\n`);
    },
  });
  try {
    for (let piece = await body.read(); piece; piece = await body.read()) {
      const text = decoder.decode(piece, { stream: true });
      opening ||= text.trimStart().slice(0, 1);
      parser.feed(text);
      if (ready.length > 0) yield Buffer.from(ready.splice(0).join(''));
    }
  } catch (error) {
    if (!closing) throw error;
  } finally {
    clearTimeout(closing);
  }
  if (events > 0 || !/^[<{[]/.test(opening)) return;
  throw new ModelError(
    'final',
    'The endpoint answered with a page or a document, not a stream of events. Check its base URL.',
  );
}
