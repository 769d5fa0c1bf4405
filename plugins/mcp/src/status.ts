import type { Services } from '@troupejs/core';
import { maskSecrets, type McpServer, type McpServerStatus } from '@troupejs/kit/contracts';
import { configuredServers } from '@troupejs/kit/powers';
import { identityOf } from './catalogue.ts';
import type { Pool } from './pool.ts';

export async function listStatus(services: Services, pool: Pool): Promise<McpServerStatus[]> {
  const { servers } = await configuredServers(services);
  const all = [...servers, ...pool.open.map(({ server }) => server)];
  const ids = all.map(identityOf);
  return all
    .filter((server, index) => ids.indexOf(identityOf(server)) === index)
    .map((server) => {
      const connection = pool.open.find((each) => identityOf(each.server) === identityOf(server));
      const problem =
        connection?.problem ?? (server.off === 'untrusted' ? 'Approve it with "troupe trust".' : undefined);
      return {
        name: server.name,
        origin: server.origin,
        target: targetOf(server),
        state: server.off ?? connection?.state ?? 'idle',
        tools: connection?.tools.map(({ name }) => name) ?? [],
        problem: problem && maskSecrets(services, problem),
      };
    });
}

/** Arguments, paths and queries are left out, because variables have been expanded in them. */
function targetOf({ transport }: McpServer): string {
  if (transport.type === 'stdio') return `stdio ${transport.command}`;
  return `${transport.type === 'sse' ? 'sse' : 'http'} ${URL.parse(transport.url)?.host ?? ''}`;
}
