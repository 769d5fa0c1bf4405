import type { AgentDefinition, Services } from '@troupejs/core';
import { ANY_NAME, asPattern, mcpNameOf, plainMcpName, withoutWildcards } from './mcp-names.ts';
import type { McpReach, McpServerFilter } from './mcp-reach.ts';
import { configuredServers, mcpReachOf, serversSeenBy } from './servers.ts';

interface Holder {
  readonly agent: AgentDefinition;
  readonly services: Services;
}

export interface McpGain {
  /** Absent when no configuration at hand defines it, though a user's own may. */
  readonly server?: string;
  /** Whether the other agent has no tool at all of it. */
  readonly isNewServer: boolean;
  /** Whether it takes in the tools that no rule names. */
  readonly isOpenEnded: boolean;
  /** As patterns, in the agent's own spelling. */
  readonly tools: readonly string[];
}

const ANY_TOOL = withoutWildcards('*');

/** The MCP tools that one agent has and another lacks. The two may be of different formats and projects. */
export async function mcpToolsBeyond(mine: Holder, theirs: Holder): Promise<McpGain[]> {
  const [myServers, theirServers] = [await serversFor(mine), await serversFor(theirs)];
  const [myReach, theirReach] = [mcpReachOf(mine.agent, mine.services), mcpReachOf(theirs.agent, theirs.services)];
  const known = [...myServers, ...theirServers].map(({ name }) => name);
  const assumed = [...new Set([mine, theirs].flatMap((each) => serversNamedBy(each, known)))].map((name) => ({ name }));

  const compare = (server: McpServerFilter, same: McpServerFilter | undefined): Omit<McpGain, 'server'>[] => {
    const examples = new Set(
      [myReach, theirReach].flatMap((reach) => [server, same ?? server].flatMap((each) => reach.examples(each))),
    );
    const gained = [...examples].filter((tool) => myReach.has(server, tool) && !(same && theirReach.has(same, tool)));
    if (gained.length === 0) return [];
    const isOpenEnded = gained.includes(ANY_TOOL);
    const tools = patternsOf(myReach, server.name, isOpenEnded ? [ANY_TOOL] : gained);
    return [{ isNewServer: !same || !theirReach.mayUse(same), isOpenEnded, tools }];
  };
  const isOn = ({ off }: { readonly off?: string }): boolean => off !== 'disabled';
  return [
    ...myServers.filter(isOn).flatMap((server) => {
      const same = theirServers.filter(isOn).find(({ name }) => name === server.name);
      return compare(server, same).map((gain) => ({ ...gain, server: server.name }));
    }),
    ...assumed.flatMap((server) => compare(server, server)),
  ];
}

async function serversFor({ agent, services }: Holder): Promise<ReturnType<typeof serversSeenBy>> {
  return serversSeenBy(agent, (await configuredServers(services, agent.source.format)).servers);
}

/** Any server at all, and those that an agent's rules speak of besides the known ones. */
function serversNamedBy({ agent, services }: Holder, known: readonly string[]): string[] {
  const [start = '', end = ''] = mcpNameOf(agent, services, ANY_NAME).split(ANY_NAME);
  const prefixes = known.map((name) => mcpNameOf(agent, services, name)).flatMap((each) => [each, plainMcpName(each)]);
  const named = agent.mcp.rules.flatMap(({ server, name = '' }) => {
    // A format may read `db__drop` both as a server and as a tool of `db`, and the tool says all there is to say.
    const isToolToo = server?.includes(end) && agent.mcp.rules.some((rule) => rule.name === start + server);
    if (server !== undefined) return known.includes(server) || isToolToo ? [] : server;
    if (!name.startsWith(start) || prefixes.some((prefix) => name.startsWith(prefix))) return [];
    return name.slice(start.length).split(end)[0] || [];
  });
  return ['*', ...named].map(withoutWildcards);
}

function patternsOf(reach: McpReach, server: string, tools: readonly string[]): string[] {
  return [...new Set(tools.map((tool) => asPattern(reach.nameOf(server, tool).spelled)))];
}
