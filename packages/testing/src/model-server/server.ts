import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTick } from 'node:timers/promises';
import { messageOf } from '@troupejs/core';
import { onCleanUp } from '../workspace.ts';
import {
  refuseUnless,
  type HttpAnswer,
  type MockReply,
  type MockTurn,
  type ReceivedRequest,
  type Wire,
} from './wire.ts';

export const MOCK_KEY = 'made-up-key-0123456789';

export interface ModelServer {
  /** The base URL, as a user of that protocol would write it. */
  readonly url: string;
  readonly requests: readonly ReceivedRequest[];
  /** Why it refused each request that broke the service's rules. Such a request uses up no turn. */
  readonly refusals: readonly string[];
}

/** Serves on a loopback port until `cleanUp`, and gives the origin. */
export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onCleanUp(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A model service that is as strict as the real one. It plays `turns` in order, and repeats the last. */
export async function startModelServer(
  wire: Wire,
  turns: readonly MockTurn[],
  { key = MOCK_KEY }: { readonly key?: string | null } = {},
): Promise<ModelServer> {
  const [requests, refusals]: [ReceivedRequest[], string[]] = [[], []];
  let played = 0;

  const respond = async (request: ReceivedRequest<never>, response: ServerResponse): Promise<void> => {
    requests.push(request);
    const given = wire.keyOf(request.headers);
    if (key !== null && given !== key)
      return send(response, wire.failure('bad-key', `Incorrect key: ${String(given)}`));
    refuseUnless(wire.path.test(request.path), `There is nothing at ${request.path}.`);
    refuseUnless(!/(?<!\\)\\ud[89a-f]/.test(JSON.stringify(request.body)), 'The body holds a lone surrogate.');
    wire.check(request);
    const turn = turns[Math.min(played++, turns.length - 1)] ?? {};
    if (typeof turn === 'string') return send(response, wire.failure(turn, `As the test asked: ${turn}.`));
    if ('status' in turn) return send(response, turn);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if ('events' in turn) return void response.end(frames(turn.events, wire));
    return play(turn, wire, request, response);
  };

  const origin = await listen((incoming, response) => {
    text(incoming)
      .then((body) =>
        respond({ path: incoming.url ?? '', headers: incoming.headers, body: JSON.parse(body) as never }, response),
      )
      .catch((error: unknown) => {
        refusals.push(messageOf(error));
        send(response, wire.failure('invalid', messageOf(error)));
      });
  });
  return { url: origin + wire.basePath, requests, refusals };
}

function send(response: ServerResponse, { status, headers, body = '' }: HttpAnswer): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

function frames(events: readonly object[], wire: Wire, frame = serverSent): Buffer {
  return Buffer.concat(events.map((event) => wire.frame?.(event) ?? Buffer.from(frame(event))));
}

function serverSent(event: object): string {
  return `${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}

/** With CRLF, a comment, and data over several lines. */
function awkward(event: object): string {
  return `: note\r\ndata: {\r\ndata: ${JSON.stringify(event).slice(1)}\r\n\r\n`;
}

async function play(
  reply: MockReply,
  wire: Wire,
  request: ReceivedRequest<never>,
  response: ServerResponse,
): Promise<void> {
  const { opening, ending } = wire.stream(reply, request);
  if (!reply.fault) return void response.end(frames([...opening, ...ending], wire));
  if (reply.fault === 'fragments') {
    return dribble(frames([...opening, { type: 'from_the_future' }, ...ending], wire, awkward), response);
  }
  await new Promise((resolve) => response.write(frames(opening, wire), resolve));
  if (reply.fault === 'cut') response.end();
  if (reply.fault === 'reset') response.destroy();
  if (reply.fault === 'error') response.end(frames([wire.failure('overloaded', 'Overloaded.').body], wire));
  if (reply.fault !== 'keep-alive') return;
  const timer = setInterval(() => response.write(wire.frame?.({ type: 'ping' }) ?? ': still here\n\n'), 20);
  response.on('close', () => clearInterval(timer));
}

/** In pieces that end inside characters. */
async function dribble(bytes: Buffer, response: ServerResponse): Promise<void> {
  for (let start = 0; start < bytes.length; start += 3) {
    response.write(bytes.subarray(start, start + 3));
    await nextTick();
  }
  response.end();
}
