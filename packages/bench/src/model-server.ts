import { once } from 'node:events';
import { createServer, STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { chat } from './protocols/chat.ts';
import { gemini } from './protocols/gemini.ts';
import { messages } from './protocols/messages.ts';
import type { Call, Parsed, Protocol, StreamEvent } from './protocols/protocol.ts';
import { responses } from './protocols/responses.ts';
import { ToolCaller } from './tool-caller.ts';

/** It has one of `text`, `calls` and `status`. */
export interface Reply {
  readonly text?: string;
  readonly calls?: readonly Call[];
  /** An HTTP error. */
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  /** Drops the connection where this text would first have been sent. */
  readonly cutBefore?: string;
  readonly delayMs?: number;
  /** Streams the text in pieces of this many characters, each an event that is written by itself. */
  readonly pieceLength?: number;
  /** Omitted: `main`. */
  readonly kind?: Entry['kind'];
}

/** One request. The times are `performance.now()` at its last byte, and at the reply's. */
export interface Entry {
  kind: 'main' | 'child' | 'side';
  readonly arrived: number;
  answered: number;
  readonly bytes: number;
  toolBytes: number;
  /** Only where bodies are kept. */
  body?: string;
}

export type Script = (request: Parsed & { readonly call: ToolCaller }) => Reply;

interface Body {
  readonly model?: string;
  readonly stream?: boolean;
  readonly tools?: unknown;
  readonly response_format?: unknown;
  readonly generationConfig?: { readonly responseMimeType?: string };
}

const PROTOCOLS: readonly Protocol[] = [messages, chat, responses, gemini];
const ERROR_TYPES: Readonly<Record<number, string>> = {
  429: 'rate_limit_error',
  500: 'api_error',
  529: 'overloaded_error',
};

/** A scripted, streaming model on loopback. It knows no client by name. */
export class ModelServer {
  private current: { script: Script; log: Entry[]; keepsBodies?: boolean } = {
    script: () => ({ status: 500 }),
    log: [],
  };
  private serial = 0;
  private readonly server = createServer({ noDelay: true, keepAliveTimeout: 60_000 }, (request, response) => {
    this.handle(request, response).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ECONNRESET') console.error(`model server: ${error.stack}`);
      response.destroy();
    });
  });

  constructor(private readonly onBody?: (body: string) => void) {}

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async listen(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  /** Answers with `script` from now on. The log fills as requests arrive. */
  play(script: Script, { keepsBodies = false } = {}): readonly Entry[] {
    this.current = { script, log: [], keepsBodies };
    return this.current.log;
  }

  close(): void {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { script, log, keepsBodies } = this.current;
    const raw = Buffer.concat(await request.toArray());
    const entry: Entry = { kind: 'side', arrived: performance.now(), answered: NaN, bytes: raw.length, toolBytes: 0 };
    log.push(entry);
    const [path = ''] = String(request.url).split('?');
    const protocol = request.method === 'POST' && PROTOCOLS.find((each) => each.path.test(path));
    if (/count_?tokens$/i.test(path)) return sendJson(response, 200, { input_tokens: 1000, totalTokens: 1000 });
    if (!protocol) return sendJson(response, 404, { error: { message: 'not found' } });

    this.onBody?.(raw.toString());
    if (keepsBodies) entry.body = raw.toString();
    const body = JSON.parse(raw.toString()) as Body;
    const parsed = protocol.parse(body);
    const call = new ToolCaller(parsed.tools);
    const reply = call.read('').length > 0 ? script({ ...parsed, call }) : sideReply(body);
    entry.kind = reply.kind ?? 'main';
    entry.toolBytes = Buffer.byteLength(JSON.stringify(body.tools ?? []));
    if (reply.delayMs) await sleep(reply.delayMs);

    const id = String(++this.serial).padStart(8, '0');
    const calls = (reply.calls ?? []).map((each, index) => ({ ...each, id: `call_${id}_${index}` }));
    const message = { id, model: body.model, text: reply.text, pieces: piecesOf(reply), calls };
    if (reply.status) sendError(response, reply.status, reply.headers);
    else if (body.stream || path.endsWith(':streamGenerateContent'))
      await sendStream(response, protocol.events(message), reply);
    else sendJson(response, 200, protocol.whole(message));
    entry.answered = performance.now();
  }
}

/** For a request that offers no way to do work: a title, a summary, a check for loops. */
function sideReply(body: Body): Reply {
  const wantsJson = body.generationConfig?.responseMimeType === 'application/json' || body.response_format;
  return { kind: 'side', text: wantsJson ? '{}' : 'Benchmark' };
}

function sendJson(response: ServerResponse, status: number, value: object, headers?: Reply['headers']): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}

function sendError(response: ServerResponse, status: number, headers: Reply['headers']): void {
  const error = { type: ERROR_TYPES[status], code: status, message: STATUS_CODES[status] ?? 'Overloaded' };
  sendJson(response, status, { type: 'error', error }, headers);
}

function piecesOf({ text = '', pieceLength = text.length }: Reply): string[] {
  const count = text ? Math.ceil(text.length / pieceLength) : 0;
  return Array.from({ length: count }, (_, index) => text.slice(index * pieceLength, (index + 1) * pieceLength));
}

async function sendStream(response: ServerResponse, events: readonly StreamEvent[], reply: Reply): Promise<void> {
  const { cutBefore, pieceLength } = reply;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (pieceLength) {
    for (const event of events) await new Promise((resolve) => response.write(frame(event), resolve));
    return void response.end();
  }
  const stream = events.map(frame).join('');
  if (cutBefore === undefined) response.end(stream);
  else response.write(stream.slice(0, stream.indexOf(cutBefore)), () => setTimeout(() => response.destroy(), 100));
}

function frame(event: StreamEvent): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
