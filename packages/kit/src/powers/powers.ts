import { atTop, CAPABILITIES, capabilitiesOf, resolveTools, slots } from '@troupejs/core';
import type { AgentDefinition, Capability, OfferedTool, RunOptions, Services, Tool } from '@troupejs/core';
import { effectiveMode, type ModeSetting } from '../contracts/index.ts';
import { McpReach } from './mcp-reach.ts';
import { alwaysDenies } from './rules.ts';
import { vocabularyOf } from './vocabulary.ts';

/** What a definition grants, worked out as a run would but without starting anything. */
export interface Powers {
  /** Local tools, under its format's names. */
  readonly offered: readonly OfferedTool[];
  readonly tools: readonly Tool[];
  readonly can: readonly Capability[];
}

/** The permission mode that an agent would start under, with these choices of the user's. */
export function modeOf(agent: AgentDefinition, services: Services, options: RunOptions = {}): ModeSetting {
  const root = { request: { ...options, prompt: '' } };
  return effectiveMode({ agent: asItRuns(agent), parent: undefined, services, root });
}

/** The definition in its usual place: at the top, unless it is only a subagent. */
export function asItRuns(agent: AgentDefinition): AgentDefinition {
  return agent.mode === 'subagent' ? agent : atTop(agent);
}

/** Without `parent`, a subagent is taken to have one with every tool. */
export function powersOf(agent: AgentDefinition, services: Services, parent?: Pick<Powers, 'tools' | 'can'>): Powers {
  const installed = services.all(slots.tool);
  const running = parent ? agent : asItRuns(agent);
  const parentHas = parent?.tools ?? (agent.mode === 'subagent' ? installed : undefined);
  const offered = resolveTools(running, installed, vocabularyOf(agent, services), parentHas);
  const tools = [...new Set(offered.flatMap((each) => each.tools))];
  const local = capabilitiesWith(running, tools);
  const parentsMcp = parentHas && (parent?.can.includes('mcp') === false ? [] : 'all');
  const hasMcp = new McpReach(running, services, parentsMcp).mayUseSome();
  return { offered, tools, can: CAPABILITIES.filter((can) => local.includes(can) || (can === 'mcp' && hasMcp)) };
}

/** What an agent can do with these tools, once its own rules have refused all that they always refuse. */
export function capabilitiesWith({ permissions = [] }: AgentDefinition, tools: readonly Tool[]): Capability[] {
  const isOpen = (tool: Tool, can: Capability): boolean =>
    capabilitiesOf(tool).includes(can) && !alwaysDenies(permissions, tool, can);
  return CAPABILITIES.filter((can) => tools.some((tool) => isOpen(tool, can)));
}
