import type { McpServer as EditorServer } from '@agentclientprotocol/sdk';
import type { Provision } from '@troupejs/core';
import { mcpCatalogueSlot, type McpServer, type McpTransport } from '@troupejs/kit/contracts';

/** The editor's servers are the user's own, so they need no trust. An agent's file still decides which it gets. */
export function provideServers(given: readonly EditorServer[]): Provision {
  const servers = given.map((server): McpServer => ({
    name: server.name,
    transport: transportOf(server),
    origin: { note: 'the editor' },
  }));
  return (host) =>
    host.add(mcpCatalogueSlot, () => ({ format: 'editor', load: async () => ({ servers, diagnostics: [] }) }));
}

function transportOf(server: EditorServer): McpTransport {
  if ('url' in server) return { type: server.type, url: server.url, headers: byName(server.headers) };
  return { type: 'stdio', command: server.command, args: server.args, env: byName(server.env) };
}

function byName(pairs: readonly { name: string; value: string }[]): Record<string, string> {
  return Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
}
