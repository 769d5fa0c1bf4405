import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { CallToolRequest, Tool, Transport } from '@modelcontextprotocol/client';
import type { ElicitRequestParams, Result } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { VERSION } from '../version.ts';
import { CAPABILITIES, type Handlers, type Link, type Peer } from './peer.ts';

const ANY_RESULT = z.looseObject({});

/** The protocol of 2026-07-28, which has no handshake and no session. Only a server that needs it loads this. */
export function newestPeer(link: Link, handlers: Handlers): Peer {
  const watching = { autoRefresh: false, debounceMs: 0, onChanged: handlers.onChange };
  const client = new Client(
    { name: 'troupe', version: VERSION },
    {
      capabilities: CAPABILITIES,
      versionNegotiation: { mode: { pin: '2026-07-28' } },
      listChanged: { tools: watching, prompts: watching },
    },
  );
  const transport =
    'url' in link ? new StreamableHTTPClientTransport(link.url, { fetch: link.fetch }) : (link as Transport);
  client.setRequestHandler('elicitation/create', ({ params }) => handlers.elicit(params as ElicitRequestParams));
  client.setRequestHandler('roots/list', handlers.listRoots);
  client.onclose = handlers.onClose;
  /** A tool's definition says which of its arguments also travel as headers. */
  const definitions = new Map<unknown, Tool>();
  return {
    connect: (options) => client.connect(transport, options),
    offers: (what) => client.getServerCapabilities()?.[what] !== undefined,
    instructions: () => client.getInstructions(),
    async request(method, params, options) {
      if (method === 'tools/call') {
        const toolDefinition = definitions.get(params.name);
        return (await client.callTool(params as CallToolRequest['params'], { ...options, toolDefinition })) as Result;
      }
      const result = await client.request({ method, params }, ANY_RESULT, options);
      const listed = method === 'tools/list' && Array.isArray(result.tools) ? (result.tools as (Tool | null)[]) : [];
      for (const tool of listed) if (tool) definitions.set(tool.name, { ...tool, outputSchema: undefined });
      return result;
    },
    isExpiry: () => false,
    close: () => transport.close(),
  };
}
