import { CAPABILITIES, capabilitiesOf, resolveTools, slots } from '@troupejs/core';
import type { AgentDefinition, Capability, OfferedTool, RunOptions, Services, Tool, Vocabulary } from '@troupejs/core';
import { effectiveMode, type ModeSetting } from '../contracts/index.ts';
import { alwaysDenies } from './rules.ts';

/** What a definition grants, worked out as a run would but without starting anything. */
export interface Powers {
  /** Local tools, under its format's names. */
  readonly offered: readonly OfferedTool[];
  readonly tools: readonly Tool[];
  readonly can: readonly Capability[];
}

export function vocabularyOf(agent: AgentDefinition, services: Services): Vocabulary | undefined {
  return services.all(slots.loader).find(({ format }) => format === agent.source.format)?.vocabulary;
}

/** An MCP tool's name as the agent's format would write it. With no tool, what all of that server's names start with. */
export function mcpNameOf(agent: AgentDefinition, services: Services, server: string, tool = ''): string {
  const template = vocabularyOf(agent, services)?.mcpName ?? 'mcp__{server}__{tool}';
  return template.replace(/\{(server|tool)\}/g, (_, part) => (part === 'server' ? server : tool));
}

/** The permission mode that an agent would start under, with these choices of the user's. */
export function modeOf(agent: AgentDefinition, services: Services, options: RunOptions = {}): ModeSetting {
  const root = { request: { ...options, prompt: '' } };
  return effectiveMode({ agent: asItRuns(agent), parent: undefined, services, root });
}

/** The definition in its usual place: at the top, unless it is only a subagent. */
export function asItRuns(agent: AgentDefinition): AgentDefinition {
  return agent.mode === 'subagent' ? agent : { ...agent, ...agent.asTop };
}

/** Without `parent`, a subagent is taken to have one with every tool. */
export function powersOf(agent: AgentDefinition, services: Services, parent?: Pick<Powers, 'tools' | 'can'>): Powers {
  const installed = services.all(slots.tool);
  const running = parent ? agent : asItRuns(agent);
  const parentHas = parent?.tools ?? (agent.mode === 'subagent' ? installed : undefined);
  const offered = resolveTools(running, installed, vocabularyOf(agent, services), parentHas);
  const tools = [...new Set(offered.flatMap((each) => each.tools))];
  const local = capabilitiesWith(running, tools);
  const hasMcp = mayHaveMcp(running, parentHas ? 'child' : 'top', parent?.can.includes('mcp') ?? true);
  return { offered, tools, can: CAPABILITIES.filter((can) => local.includes(can) || (can === 'mcp' && hasMcp)) };
}

/** What an agent can do with these tools, once its own rules have refused all that they always refuse. */
export function capabilitiesWith({ permissions = [] }: AgentDefinition, tools: readonly Tool[]): Capability[] {
  const isOpen = (tool: Tool, can: Capability): boolean =>
    capabilitiesOf(tool).includes(can) && !permissions.some((layer) => alwaysDenies(layer, tool, can));
  return CAPABILITIES.filter((can) => tools.some((tool) => isOpen(tool, can)));
}

/** By its definition alone: a server that is configured later would reach it. */
function mayHaveMcp({ mcp, permissions = [] }: AgentDefinition, place: 'top' | 'child', parentHas: boolean): boolean {
  if (mcp.withinParent && !parentHas) return false;
  if (permissions.some((layer) => alwaysDenies(layer, { name: '' }, 'mcp'))) return false;
  const decisive = mcp.rules.findLast(({ grant, name = '*', server = '*', can = 'mcp', when = place }) => {
    return when === place && can === 'mcp' && (grant || (/^\*+$/.test(name) && server === '*'));
  });
  return decisive?.grant ?? (mcp.base === 'all' || (mcp.base === 'inherit' && parentHas));
}
