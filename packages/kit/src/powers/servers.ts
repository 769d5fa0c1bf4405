import type { AgentDefinition, Diagnostic, Services } from '@troupejs/core';
import { mcpCatalogueSlot, mcpStatusSlot, type McpCatalogue, type McpServer } from '../contracts/index.ts';
import { asPattern, withoutWildcards } from './mcp-names.ts';
import { McpReach, type McpServerFilter } from './mcp-reach.ts';

export interface ServerAccess extends Pick<McpServer, 'name' | 'origin' | 'off' | 'includeTools' | 'excludeTools'> {
  /** The rules that pick single tools of it. Absent when the agent has them all. */
  readonly only?: readonly string[];
  /** The rules that take single tools away from all of them. */
  readonly except?: readonly string[];
}

/** Every configuration's servers, with those of `format` first. Two formats may use the same name. */
export async function configuredServers(
  services: Services,
  format?: string,
): Promise<{ readonly servers: readonly McpServer[]; readonly diagnostics: readonly Diagnostic[] }> {
  const all = services.all(mcpCatalogueSlot);
  const rank = (catalogue: McpCatalogue): number => (catalogue.standing ? 0 : catalogue.format === format ? 1 : 2);
  const alone = all.filter(({ standing }) => standing === 'alone');
  const catalogues = alone.length > 0 ? alone : all.toSorted((a, b) => rank(a) - rank(b));
  const loaded = await Promise.all(catalogues.map((catalogue) => catalogue.load()));
  return {
    servers: loaded.flatMap((each) => firstOfEachName(each.servers)),
    diagnostics: loaded.flatMap((each) => each.diagnostics),
  };
}

/** The server that each name means to an agent: its own, then the one that its parent uses, then the configured one. */
export function serversSeenBy(
  { mcp, mcpServers: inline = [] }: AgentDefinition,
  configured: readonly McpServer[],
  parents: readonly McpServer[] = [],
): McpServer[] {
  const inherits = mcp.base === 'inherit' || mcp.withinParent;
  return firstOfEachName([...inline, ...(inherits ? parents : []), ...configured]);
}

/** An agent's reach in its usual place. A subagent is taken to have a parent with every tool. */
export function mcpReachOf(agent: AgentDefinition, services: Services): McpReach {
  return new McpReach(agent, services, agent.mode === 'subagent' ? 'all' : undefined);
}

/** The configured MCP servers that an agent can reach. It starts none, and without a plugin to start them all are `off`. */
export async function serversOf(agent: AgentDefinition, services: Services): Promise<ServerAccess[]> {
  const { servers } = await configuredServers(services, agent.source.format);
  const reach = mcpReachOf(agent, services);
  const canStart = services.find(mcpStatusSlot) !== undefined;
  return serversSeenBy(agent, servers)
    .filter((server) => reach.mayUse(server))
    .map(({ name, origin, off, includeTools, excludeTools }) => ({
      name,
      origin,
      off: canStart ? off : 'disabled',
      includeTools,
      excludeTools,
      ...singledOut(reach, { name, includeTools, excludeTools }),
    }));
}

function singledOut(reach: McpReach, server: McpServerFilter): Pick<ServerAccess, 'only' | 'except'> {
  const whole = { name: server.name };
  const namesOf = (tools: readonly string[]): string[] => [
    ...new Set(tools.map((tool) => asPattern(reach.nameOf(server.name, tool).spelled))),
  ];
  const examples = reach.examples(whole);
  if (reach.has(whole, withoutWildcards('*')))
    return { except: namesOf(examples.filter((tool) => !reach.has(whole, tool))) };
  const held = examples.filter((tool) => reach.has(server, tool));
  return { only: namesOf(held.length > 0 ? held : reach.examples(server).filter((tool) => reach.has(server, tool))) };
}

function firstOfEachName(servers: readonly McpServer[]): McpServer[] {
  return servers.filter(({ name }, index) => servers.findIndex((other) => other.name === name) === index);
}
