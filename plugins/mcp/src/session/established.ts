import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ElicitRequestSchema,
  ErrorCode,
  ListRootsRequestSchema,
  McpError,
  PromptListChangedNotificationSchema,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { VERSION } from '../version.ts';
import { Deadline } from './deadline.ts';
import { CAPABILITIES, type Handlers, type Link, type Peer } from './peer.ts';

const FAREWELL_MS = 1000;

/** The protocol up to 2025-11-25, which starts with a handshake. */
export function establishedPeer(link: Link, handlers: Handlers): Peer {
  const client = new Client({ name: 'troupe', version: VERSION }, { capabilities: CAPABILITIES });
  const transport = transportFor(link);
  client.setNotificationHandler(ToolListChangedNotificationSchema, handlers.onChange);
  client.setNotificationHandler(PromptListChangedNotificationSchema, handlers.onChange);
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => handlers.elicit(params));
  client.setRequestHandler(ListRootsRequestSchema, handlers.listRoots);
  client.onclose = handlers.onClose;
  return {
    async connect(options) {
      await client.connect(transport, options);
      // The older transport would open a new stream by itself, to a session that was never initialised.
      client.onerror = (error) => void (error instanceof SseError && client.close());
    },
    offers: (what) => client.getServerCapabilities()?.[what] !== undefined,
    instructions: () => client.getInstructions(),
    // Parsed by us and not by the SDK, which would refuse a whole result for one item that it does not know.
    request: (method, params, options) => client.request({ method, params }, ResultSchema, options),
    isExpiry: (error) => statusOf(error) === 404 && transport.sessionId !== undefined,
    async close(politely) {
      if (politely && transport instanceof StreamableHTTPClientTransport) {
        await new Deadline(FAREWELL_MS).race(transport.terminateSession()).catch(() => undefined);
      }
      await transport.close();
    },
  };
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof StreamableHTTPError ? error.code : undefined;
}

/** Whether the server answered the handshake with a refusal, as one of the newest era does. */
export function refusesHandshake(error: unknown): boolean {
  const withoutAnswer: number[] = [ErrorCode.ConnectionClosed, ErrorCode.RequestTimeout];
  if (error instanceof McpError) return !withoutAnswer.includes(error.code);
  return statusOf(error) === 400 || (statusOf(error) === 404 && String(error).includes('"jsonrpc"'));
}

function transportFor(link: Link): Transport {
  if (!('url' in link)) return link;
  return link.type === 'http'
    ? new StreamableHTTPClientTransport(link.url, { fetch: link.fetch })
    : overEvents(link.url, link.fetch);
}

/** The event source keeps only the text of an error, and a demand for a login must stay recognisable. */
function overEvents(url: URL, fetch: FetchLike): Transport {
  let cause: unknown;
  const transport = new SSEClientTransport(url, {
    fetch: (...request) => fetch(...request).catch((error: unknown) => Promise.reject((cause = error))),
  });
  const start = transport.start.bind(transport);
  return Object.assign(transport, { start: () => start().catch((error: unknown) => Promise.reject(cause ?? error)) });
}
