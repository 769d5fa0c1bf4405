import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import { TroupeError, type Environment } from '@troupejs/core';
import { proxyAgents } from './proxy.ts';

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export type Send = (url: string | URL, init?: SendInit) => Promise<Answer>;

/** A body may be in pieces, which are sent without being joined. */
export type SendInit = Omit<RequestInit, 'body'> & { readonly body?: RequestInit['body'] | readonly Uint8Array[] };

export interface Answer {
  readonly url: string;
  readonly status: number;
  readonly statusText?: string;
  readonly headers: ReadonlyMap<string, string>;
  readonly body?: Body;
}

export interface Body {
  /** The next piece, or `undefined` at the end. */
  read(): Promise<Uint8Array | undefined>;
  cancel(): void;
}

export interface FetchOptions {
  /** Supplies `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
  readonly env: Environment['env'];
  /** Reading more of one body than this throws. Omitted: 64 MiB. */
  readonly maxBytes?: number;
  /** A request may be sent twice, which it is when a kept connection turns out to have been closed by the server. */
  readonly mayRepeat?: boolean;
}

const MOST_REDIRECTS = 5;
const WITHOUT_BODY = [204, 205, 304];

/**
 * A `fetch` on Node's own HTTP client, which starts far sooner than the global one and keeps connections open.
 * A redirect to another origin is returned and not followed, so that no header goes where it was not addressed.
 */
export function createFetch(options: FetchOptions): Fetch {
  const send = createSend(options);
  return async (address, init) => toResponse(await send(address, init));
}

/** `createFetch` short of making a `Response`, whose first use loads all of the global `fetch`. */
export function createSend({ env, maxBytes = 64 * 1024 * 1024, mayRepeat = false }: FetchOptions): Send {
  const agentFor = proxyAgents(env);
  return async (address, init = {}) => {
    let url = new URL(address);
    for (let redirects = 0; ; redirects++) {
      const message = await exchange(url, init, await agentFor(url), mayRepeat);
      const next = redirects < MOST_REDIRECTS ? redirectOf(message, url, init) : undefined;
      if (!next) return toAnswer(message, url, maxBytes);
      message.destroy();
      url = next;
    }
  };
}

export function toResponse({ url, status, statusText, headers, body }: Answer): Response {
  const response = new Response(body && toStream(body), { status, statusText, headers: [...headers] });
  return Object.defineProperty(response, 'url', { value: url });
}

function exchange(url: URL, init: SendInit, agent: Agent | undefined, mayRepeat: boolean): Promise<IncomingMessage> {
  const { method, headers, body, signal } = init;
  // An `import` of these modules would load every lazy part of them too.
  const { request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const given = headers && Symbol.iterator in headers ? Object.fromEntries(headers as Headers) : headers;
  const options = { method, agent, headers: { 'user-agent': 'troupe', ...given } };
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    let isAnswered = false;
    const outgoing = request(url, options, (message) => {
      isAnswered = true;
      resolve(message);
    });
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      // llama.cpp closes each connection after a stream without saying so, and any server may close an idle one.
      const wasStale = outgoing.reusedSocket && !isAnswered && ['ECONNRESET', 'EPIPE'].includes(error.code ?? '');
      if (wasStale && mayRepeat && !signal?.aborted) resolve(exchange(url, init, agent, mayRepeat));
      else reject(error);
    });
    // Node's own `signal` option raises an uncaught error when it fires just as the response completes.
    const abort = (): void => {
      reject(signal?.reason);
      outgoing.destroy();
    };
    signal?.addEventListener('abort', abort);
    outgoing.on('close', () => signal?.removeEventListener('abort', abort));
    if (Array.isArray(body)) endWithPieces(outgoing, body);
    else outgoing.end(body instanceof URLSearchParams ? body.toString() : (body ?? undefined));
  });
}

function endWithPieces(outgoing: ClientRequest, pieces: readonly Uint8Array[]): void {
  outgoing.setHeader(
    'content-length',
    pieces.reduce((sum, { length }) => sum + length, 0),
  );
  for (const piece of pieces) outgoing.write(piece);
  outgoing.end();
}

function redirectOf({ statusCode = 0, headers }: IncomingMessage, from: URL, init: SendInit): URL | undefined {
  const followed = init.body ? [307, 308] : [301, 302, 303, 307, 308];
  if (!followed.includes(statusCode) || !headers.location || (init.redirect ?? 'follow') !== 'follow') return undefined;
  const target = URL.parse(headers.location, from.href);
  return target?.origin === from.origin ? target : undefined;
}

function toAnswer(message: IncomingMessage, url: URL, maxBytes: number): Answer {
  const { statusCode: status = 0, statusMessage: statusText } = message;
  const headers = new Map(Object.entries(message.headers).map(([name, value]) => [name, String(value)]));
  const body = WITHOUT_BODY.includes(status) ? void message.resume() : toBody(message, url, maxBytes);
  return { url: url.href, status, statusText, headers, body };
}

function toBody(message: IncomingMessage, url: URL, maxBytes: number): Body {
  const chunks: AsyncIterator<Buffer, undefined> = message[Symbol.asyncIterator]();
  let size = 0;
  return {
    async read() {
      const { value } = await chunks.next();
      size += value?.length ?? 0;
      if (size <= maxBytes) return value;
      message.destroy();
      throw new TroupeError('too-large', `The reply from ${url.host} is larger than ${maxBytes / 1024 / 1024} MiB.`);
    },
    cancel: () => void message.destroy(),
  };
}

function toStream(body: Body): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const piece = await body.read();
      if (piece) controller.enqueue(piece);
      else controller.close();
    },
    cancel: () => body.cancel(),
  });
}
