import type { AgentDefinition, ToolAlias, ToolRule, ToolSelection, Vocabulary } from './contract/agent.ts';
import type { Capability, Tool } from './contract/tool.ts';
import { matchesWildcard } from './wildcard.ts';

export const CAPABILITIES: readonly Capability[] = ['read', 'write', 'execute', 'network', 'mcp'];

/** A name that the model may call, with the tools behind it that the agent has. */
export interface OfferedTool {
  readonly name: string;
  readonly tools: readonly [Tool, ...Tool[]];
  readonly alias?: ToolAlias;
}

/** A definition as it is when nothing delegated to it. */
export function atTop(agent: AgentDefinition): AgentDefinition {
  return { ...agent, ...agent.asTop, asTop: undefined };
}

export function capabilitiesOf(tool: Tool): readonly Capability[] {
  return tool.can ?? CAPABILITIES;
}

/** The tools that an agent gets, under its format's names. `inherited` is the parent's, and absent at the top. */
export function resolveTools(
  agent: AgentDefinition,
  installed: readonly Tool[],
  vocabulary: Vocabulary = { aliases: [] },
  inherited?: readonly Tool[],
): OfferedTool[] {
  const parentHas = inherited && new Set(inherited.map(identityOf));
  const granted = installed.filter((tool) => isGranted(tool, tool.mcp ? agent.mcp : agent.tools, parentHas));
  const aliased = vocabulary.aliases.flatMap((alias): OfferedTool[] => {
    const [first, ...rest] = alias.tools.flatMap((name) => granted.find((tool) => tool.name === name) ?? []);
    return first ? [{ name: alias.name, tools: [first, ...rest], alias }] : [];
  });
  const renamed = vocabulary.aliases.flatMap((alias) => [alias.name, ...alias.tools]);
  const taken = new Set([...(vocabulary.without ?? []), ...renamed]);
  const plain = granted.filter((tool) => !taken.has(tool.name));
  return [...aliased, ...plain.map((tool): OfferedTool => ({ name: tool.name, tools: [tool] }))];
}

function isGranted(tool: Tool, selection: ToolSelection, parentHas: ReadonlySet<string> | undefined): boolean {
  if (tool.implied && capabilitiesOf(tool).length === 0) return true;
  const inParent = parentHas?.has(identityOf(tool)) ?? true;
  if (selection.withinParent && !inParent) return false;
  const place = parentHas ? 'child' : 'top';
  const rule = selection.rules.findLast((each) => (each.when ?? place) === place && matches(each, tool));
  return rule?.grant ?? (selection.base === 'all' || (selection.base === 'inherit' && inParent));
}

function matches(rule: ToolRule, tool: Tool): boolean {
  return (
    (rule.name === undefined || matchesWildcard(rule.name, tool.mcp?.spelled ?? tool.name)) &&
    (rule.server === undefined || (tool.mcp !== undefined && matchesWildcard(rule.server, tool.mcp.server))) &&
    (rule.can === undefined || capabilitiesOf(tool).includes(rule.can))
  );
}

/** Formats spell an MCP tool differently, so only its server and its own name identify it. */
function identityOf(tool: Tool): string {
  return tool.mcp ? JSON.stringify([tool.mcp.server, tool.mcp.tool]) : tool.name;
}
