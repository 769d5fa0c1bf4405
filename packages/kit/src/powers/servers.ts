import { matchesWildcard, type AgentDefinition, type Services, type ToolRule } from '@troupejs/core';
import { mcpCatalogueSlot, type McpServer } from '../contracts/index.ts';
import { mcpNameOf } from './powers.ts';

export interface ServerAccess extends Pick<McpServer, 'name' | 'origin' | 'off'> {
  /** The rules that pick single tools of it. Absent when the agent has them all. */
  readonly only?: readonly string[];
  /** The rules that take single tools away from all of them. */
  readonly except?: readonly string[];
}

/** The configured MCP servers that an agent can reach, by its rules alone. It starts none. */
export async function serversOf(agent: AgentDefinition, services: Services): Promise<ServerAccess[]> {
  const isOwn = (format: string): number => Number(format === agent.source.format);
  const catalogues = services.all(mcpCatalogueSlot).toSorted((a, b) => isOwn(b.format) - isOwn(a.format));
  const loaded = await Promise.all(catalogues.map((catalogue) => catalogue.load()));
  const ours = Object.entries(services.environment.settings.mcpServers ?? {});
  const servers: ServerAccess[] = [
    ...(agent.mcpServers ?? []),
    ...loaded.flatMap((each) => each.servers),
    ...ours.map(([name, { path }]) => ({ name, origin: { path } })),
  ];

  return servers.flatMap(({ name, origin, off }, index) => {
    if (servers.findIndex((other) => other.name === name) < index) return [];
    const written = mcpNameOf(agent, services, name);
    const prefixes = [written, plainMcpName(written)];
    const rules = agent.mcp.rules.filter((rule) => matchesWildcard(rule.server ?? '*', name));
    const coversAll = (rule: ToolRule): boolean =>
      prefixes.some((prefix) => matchesWildcard(rule.name ?? '*', `${prefix}\u{fffd}`));
    const isAboutIt = (pattern: string): boolean => prefixes.some((prefix) => mayStartWith(pattern, prefix));
    const last = rules.findLastIndex(coversAll);
    const singles = (grant: boolean): string[] =>
      rules
        .slice(last + 1)
        .flatMap((rule) => (rule.grant === grant && rule.name && isAboutIt(rule.name) ? rule.name : []));
    if (rules[last]?.grant ?? agent.mcp.base !== 'none') return { name, origin, off, except: singles(false) };
    return singles(true).length > 0 ? { name, origin, off, only: singles(true) } : [];
  });
}

/** Formats replace unusual characters with `_`, and a rule may spell a name either way. */
export function plainMcpName(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

function mayStartWith(pattern: string, prefix: string): boolean {
  const [literal = ''] = pattern.split(/[*?]/);
  return literal.startsWith(prefix) || (literal !== pattern && prefix.startsWith(literal));
}
