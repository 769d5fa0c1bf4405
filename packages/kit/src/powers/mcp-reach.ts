import { matchesWildcard, resolveTools, type AgentDefinition, type Services, type Tool } from '@troupejs/core';
import type { McpServer } from '../contracts/index.ts';
import { ANY_NAME, examplesAfter, mcpNameOf, plainMcpName, withoutWildcards } from './mcp-names.ts';
import { alwaysDenies } from './rules.ts';

export type McpName = NonNullable<Tool['mcp']>;
export type McpServerFilter = Pick<McpServer, 'name' | 'includeTools' | 'excludeTools'>;

/**
 * Which MCP tools an agent gets. A run asks this about the tools that a server lists. Whoever starts no server asks about
 * examples, which stand for all the tools that the rules treat alike.
 */
export class McpReach {
  /** `inherited` is the parent's tools, `all` for a parent that has every one, and absent at the top. */
  constructor(
    private readonly agent: AgentDefinition,
    private readonly services: Services,
    private readonly inherited?: readonly Tool[] | 'all',
  ) {}

  /** Formats replace unusual characters with `_`, and their rules go by that. A rule that keeps them counts too. */
  nameOf(server: string, tool: string): McpName {
    const { mcp, permissions = [] } = this.agent;
    const written = mcpNameOf(this.agent, this.services, server, tool);
    const plain = written.split(ANY_NAME).map(plainMcpName).join(ANY_NAME);
    const patterns = [
      ...mcp.rules.map(({ name }) => name),
      ...permissions.flat().map(({ subject }) => subject?.pattern),
    ];
    const isNamedAsWritten = patterns.some(
      (each) => each && matchesWildcard(each, written) && !matchesWildcard(each, plain),
    );
    return { server, tool, spelled: isNamedAsWritten ? written : plain };
  }

  /** Whether the server's entry lets the tool through, and the agent's rules grant it. */
  has(server: McpServerFilter, tool: string): boolean {
    return isIncluded(server, tool) && this.isGranted(this.nameOf(server.name, tool));
  }

  /** Whether it would have any tool of this server, which is all that can be known before the server starts. */
  mayUse(server: McpServerFilter): boolean {
    return this.examples(server).some((tool) => this.has(server, tool));
  }

  /** Whether any server, also one that is configured later, could give it a tool that it may call. */
  mayUseSome(): boolean {
    const { mcp, permissions = [] } = this.agent;
    if (alwaysDenies(permissions, { name: '' }, 'mcp')) return false;
    return [{ name: '*', server: '*' }, ...mcp.rules].some(({ name = '*', server = '*' }) =>
      this.isGranted({
        server: withoutWildcards(server),
        tool: ANY_NAME,
        // Even a tool that no rule names is spelled in the format's way, which a rule such as `*_*` takes in.
        spelled: withoutWildcards(name === '*' ? mcpNameOf(this.agent, this.services, server, '*') : name),
      }),
    );
  }

  /** A tool that nothing names, and one for each thing that the rules, the server's entry or the parent singles out. */
  examples({ name: server, includeTools = [], excludeTools = [] }: McpServerFilter): string[] {
    const prefix = mcpNameOf(this.agent, this.services, server);
    const named = this.agent.mcp.rules.flatMap(({ name }) =>
      name ? [prefix, plainMcpName(prefix)].flatMap((each) => examplesAfter(each, name)) : [],
    );
    const within = (outer: string, inner: string): string => outer.replace('*', () => inner);
    const overlaps = named.flatMap((a) => includeTools.flatMap((b) => [within(a, b), within(b, a)]));
    const parents = this.inherited === 'all' ? [] : (this.inherited ?? []);
    const handedDown = parents.flatMap(({ mcp }) => (mcp?.server === server ? mcp.tool : []));
    const patterns = ['*', ...named, ...includeTools, ...excludeTools, ...overlaps];
    return [...new Set([...patterns.map(withoutWildcards), ...handedDown])];
  }

  private isGranted(mcp: McpName): boolean {
    const tool: Tool = { name: mcp.spelled, description: '', parameters: {}, can: ['mcp'], mcp, run: () => '' };
    return resolveTools(this.agent, [tool], undefined, this.inherited === 'all' ? [tool] : this.inherited).length > 0;
  }
}

export function isIncluded({ includeTools = ['*'], excludeTools = [] }: McpServerFilter, tool: string): boolean {
  const fits = (pattern: string): boolean => matchesWildcard(pattern, tool);
  return includeTools.some(fits) && !excludeTools.some(fits);
}
