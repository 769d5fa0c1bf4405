import { toResponse, type Answer, type Body, type Send, type SendInit } from '../http/fetch.ts';
import { eventsIn } from './events.ts';
import type { DirectModel, Exchange, Outgoing, StreamPart } from './protocol.ts';

const LARGEST_ERROR = 64 * 1024;
/** When more events than this arrive at once, nobody could watch them come one by one. */
const BACKLOG = 32;

interface Hooks extends Pick<Exchange, 'extraBody' | 'outgoing' | 'unframe' | 'watch'> {
  /** Added to the address. */
  readonly query?: Readonly<Record<string, string>>;
  readonly onBytes: () => void;
}

/** The way of one call to its service. It applies the exchange's hooks, and bounds what comes back. */
export class Wire {
  constructor(
    private readonly send: Send,
    private readonly hooks: () => Hooks,
  ) {}

  /** For the SDK. */
  readonly fetch: typeof fetch = async (address, init = {}) => {
    const { watch, extraBody } = this.hooks();
    const answer = await this.exchange(address as string | URL, { ...init, body: withFields(init.body, extraBody) });
    const { body, status } = answer;
    if (body && status >= 300)
      return new Response(await complaintIn(answer), toResponse({ ...answer, body: undefined }));
    if (!body || !watch) return toResponse(answer);
    // This is all that the SDK reads of a stream of events, and a real `Response` would slow the start.
    return { ...answer, ok: true, body: ReadableStream.from(encoded(eventsIn(body, watch))) } as unknown as Response;
  };

  /** Gives the parts in groups, as they arrive, since a step of an asynchronous loop costs more than a part does. */
  async *stream(model: DirectModel, signal: AbortSignal): AsyncIterable<Iterable<StreamPart>> {
    const headers = { 'content-type': 'application/json', ...model.headers };
    const answer = await this.exchange(model.url, { method: 'POST', headers, body: model.body, signal });
    if (answer.status >= 300) throw await refusalIn(answer);
    for await (const events of answer.body ? eventsIn(answer.body, this.hooks().watch) : []) {
      const parts = partsOf(events, model);
      yield events.length > BACKLOG ? joined(parts) : parts;
    }
    yield model.end?.() ?? [];
  }

  private async exchange(address: string | URL, init: SendInit): Promise<Answer> {
    const { query = {}, outgoing, onBytes, unframe } = this.hooks();
    const target = new URL(address);
    for (const [name, value] of Object.entries(query)) target.searchParams.set(name, value);
    const body = outgoing && Array.isArray(init.body) ? Buffer.concat(init.body).toString() : init.body;
    const written = { url: target, headers: withoutBlanks(init.headers), body };
    const { url, ...request } = outgoing && typeof body === 'string' ? await outgoing(written as Outgoing) : written;
    const answer = await this.send(url, { ...init, ...request });
    if (!answer.body || answer.status >= 300) return answer;
    return { ...answer, body: incoming(answer.body, { onBytes, unframe }) };
  }
}

function* partsOf(events: readonly object[], model: DirectModel): Iterable<StreamPart> {
  for (const event of events) yield* model.read(event);
}

/** Neighbouring pieces of one text become one, so that all who read the run's events catch up in a step. */
function joined(parts: Iterable<StreamPart>): StreamPart[] {
  const kept: StreamPart[] = [];
  for (const part of parts) {
    const last = kept.at(-1);
    const goesOn = last?.type === part.type && 'delta' in last && 'delta' in part && last.id === part.id;
    if (goesOn && !part.providerMetadata) last.delta += part.delta;
    else kept.push(part);
  }
  return kept;
}

async function* encoded(groups: AsyncIterable<readonly object[]>): AsyncIterable<Uint8Array> {
  for await (const events of groups) {
    yield Buffer.from(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  }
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

/** It has the fields of the SDK's own error, so that both are read in one way. */
async function refusalIn(answer: Answer): Promise<Error> {
  return Object.assign(new Error(answer.statusText), {
    statusCode: answer.status,
    responseHeaders: Object.fromEntries(answer.headers),
    responseBody: await complaintIn(answer),
  });
}

/** Where a redirect leads, or else the start of the body. */
async function complaintIn({ headers, body }: Answer): Promise<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  while (!headers.has('location') && size <= LARGEST_ERROR) {
    const piece = await body?.read();
    if (!piece) break;
    pieces.push(piece);
    size += piece.length;
  }
  return headers.get('location') ?? Buffer.concat(pieces).toString('utf8', 0, LARGEST_ERROR);
}
