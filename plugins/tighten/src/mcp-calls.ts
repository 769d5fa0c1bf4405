import type { AgentDefinition, Services } from '@troupejs/core';
import type { Needs } from '@troupejs/kit/contracts';
import { configuredServers, mcpNameOf, mcpReachOf, plainMcpName, serversSeenBy } from '@troupejs/kit/powers';

type McpNeed = Needs['mcp'][number];

/** A name that no provider would take was cut, and ends in this. */
const DIGEST = /_[\da-f]{8}$/;

/** The server and the tool behind each name that a model called. It starts no server. */
export async function mcpToolsCalled(
  names: readonly string[],
  agent: AgentDefinition,
  services: Services,
): Promise<McpNeed[]> {
  const { servers } = await configuredServers(services, agent.source.format);
  const configured = serversSeenBy(agent, servers).map(({ name }) => name);
  const prefixOf = (server: string): string => plainMcpName(mcpNameOf(agent, services, server));
  const [start = '', end = ''] = mcpNameOf(agent, services, '\n').split('\n');
  return names.flatMap((name) => {
    const fitting = configured.filter((server) => name.startsWith(prefixOf(server)));
    // A server may also have come from a flag or an editor. Then the first separator is taken to end its name.
    const guessed =
      name.startsWith(start) && name.includes(end, start.length) ? name.slice(start.length).split(end).slice(0, 1) : [];
    return (fitting.length > 0 ? fitting : guessed).map((server) => ({
      server,
      tool: DIGEST.test(name) ? undefined : name.slice(prefixOf(server).length),
    }));
  });
}

/** Those of them that the agent has, each once. */
export function mcpToolsHeld(wanted: readonly McpNeed[], agent: AgentDefinition, services: Services): McpNeed[] {
  const reach = mcpReachOf(agent, services);
  const held = wanted.filter(({ server: name, tool }) =>
    tool === undefined ? reach.mayUse({ name }) : reach.has({ name }, tool),
  );
  return [...new Map(held.map((need) => [JSON.stringify(need), need])).values()];
}
