import { matchesWildcard, resolveTools, type Run, type Tool, type ToolSelection } from '@troupejs/core';
import { mcpNameOf, plainMcpName } from '@troupejs/kit/powers';

export type McpName = NonNullable<Tool['mcp']>;

const ANY_TOOL = '\u{fffd}';

/** A tool's name as the agent's format would write it. */
export function writtenName(run: Run, server: string, tool: string): string {
  return mcpNameOf(run.agent, run.services, server, tool);
}

/** Formats replace unusual characters with `_`, and their rules go by that. A rule that keeps them counts too. */
export function nameOf(run: Run, server: string, tool: string): McpName {
  const written = writtenName(run, server, tool);
  const plain = plainMcpName(written);
  const subjects = (run.agent.permissions ?? []).flat().map(({ subject }) => subject?.pattern);
  const patterns = [...run.agent.mcp.rules.map(({ name }) => name), ...subjects];
  const isNamedAsWritten = patterns.some(
    (each) => each && matchesWildcard(each, written) && !matchesWildcard(each, plain),
  );
  return { server, tool, spelled: isNamedAsWritten ? written : plain };
}

export function isGranted(run: Run, mcp: McpName, selection: ToolSelection = run.agent.mcp): boolean {
  const probe: Tool = { name: mcp.spelled, description: '', parameters: {}, can: ['mcp'], mcp, run: () => '' };
  return resolveTools({ ...run.agent, mcp: selection }, [probe], undefined, run.parent?.tools).length > 0;
}

/** Whether the agent could get any tool of this server, which is all that can be known before it starts. */
export function mayUse(run: Run, server: string): boolean {
  const inherited = (run.parent?.tools ?? []).flatMap(({ mcp }) =>
    mcp?.server === server ? nameOf(run, server, mcp.tool) : [],
  );
  const written = writtenName(run, server, '');
  const patterns = run.agent.mcp.rules.flatMap(({ grant, name }) => (grant && name) || []);
  const examples = [written, plainMcpName(written)].flatMap((prefix) =>
    patterns.flatMap((each) => exampleOf(each, prefix)),
  );
  const unknown = [plainMcpName(written) + ANY_TOOL, ...examples].map((spelled) => ({
    server,
    tool: ANY_TOOL,
    spelled,
  }));
  return [...inherited, ...unknown].some((name) => isGranted(run, name));
}

/** Whether the agent has the tool only through a rule that spells its name out. */
export function isGrantedByNameAlone(run: Run, name: McpName): boolean {
  const rules = run.agent.mcp.rules.filter((rule) => !rule.grant || rule.name !== name.spelled);
  return isGranted(run, name) && !isGranted(run, name, { ...run.agent.mcp, rules });
}

/** A name that fits the pattern and starts with the prefix, if there can be one. A pattern fits itself. */
function exampleOf(pattern: string, prefix: string): string[] {
  const [literal = ''] = pattern.split(/[*?]/);
  if (literal.startsWith(prefix)) return [pattern];
  const rest = pattern.slice(literal.length);
  return prefix.startsWith(literal) && rest ? [prefix + rest, prefix + rest.slice(rest.lastIndexOf('_') + 1)] : [];
}
