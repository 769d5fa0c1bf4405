import { parseEnv } from 'node:util';
import type { Gate } from '@troupejs/core';
import type { McpServer } from '@troupejs/kit/contracts';
import { expandVariables, readServer, types } from '@troupejs/kit/formats';
import { placeOf, type Setup } from './setup.ts';

/** The personal entry wins a name clash. */
export function readServers(setup: Setup): McpServer[] {
  const { reader, homes } = setup;
  const variables = readEnvFile(setup);
  const expand = expandVariables({ ...reader.environment.env, ...variables });
  const personalFirst = [...homes.slice(-1), ...homes.slice(0, -1)];
  return personalFirst
    .flatMap(({ config }) => config.get('mcpServers').entries())
    .map((entry) => readServer(reader, entry, { expand, untypedUrl: 'auto' }))
    .map(({ transport, ...server }) => ({
      ...server,
      transport:
        transport.type === 'stdio' && !server.off
          ? { ...transport, env: { ...variables, ...transport.env } }
          : transport,
    }));
}

/** The project's file wins. Its variables reach the user's own servers too, so it needs trust. */
function readEnvFile({ reader, homes }: Setup): Record<string, string> {
  for (const home of homes) {
    const field = home.config.get('mcpEnvFile');
    const path = field.lenient(types.text);
    const text = path === undefined ? undefined : reader.textFor(field, placeOf(path, home, reader));
    if (text === undefined) continue;
    const variables = { ...parseEnv(text) } as Record<string, string>;
    if (
      reader.trusts(
        field.place,
        `give MCP servers the variables of ${path}: ${Object.keys(variables).join(', ')}`,
        text,
      )
    )
      return variables;
  }
  return {};
}

/** `mcp_a_b_c` may fit two servers' tools, and an author who wrote it meant only one. */
export const ambiguityGate: Gate = {
  name: 'firebender-mcp',
  check({ tool: { mcp } }, { agent, tools }) {
    if (!mcp || agent.source.format !== 'firebender' || agent.mcp.base !== 'none') return undefined;
    const servers = tools.flatMap((tool) => (tool.mcp?.spelled === mcp.spelled ? tool.mcp.server : []));
    if (servers.length < 2) return undefined;
    return {
      decision: 'deny',
      reason: `"${mcp.spelled}" fits a tool of both ${servers.join(' and ')}. The user must rename one server.`,
    };
  },
};
