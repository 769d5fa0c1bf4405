import type { AgentDefinition, Catalog, Runtime } from '@troupejs/core';
import type { Choice } from '@troupejs/kit/contracts';
import { isBuiltIn, isMode, shortName, visibleAgents } from '../conversation/agents.ts';
import type { Item } from '../prompts/items.ts';
import { dotted } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';

/** Starts the value of an item that hands the agent a task, where any other switches to it. */
export const AS_SUBAGENT = '@';

export async function agentNames(runtime: Runtime): Promise<Choice[]> {
  const catalog = await runtime.agents.latest();
  const leaders = visibleAgents(catalog).filter(({ mode }) => mode !== 'subagent');
  const nameOf = (agent: AgentDefinition): string =>
    isBuiltIn(agent) && agent.source.format !== 'troupe' ? shortName(agent, catalog) : plainName(agent, catalog);
  return [...leaders.map((agent) => ({ value: nameOf(agent), hint: agent.description })), { value: 'plan' }];
}

/** The user's own agents first. Of the built-in ones, only Troupe's and the one in use show, unless `unfolded`. */
export function agentItems(catalog: Catalog, current: AgentDefinition, theme: Theme, unfolded = false): Item[] {
  const itemOf = (agent: AgentDefinition, group: string, asSubagent = agent.mode === 'subagent'): Item => ({
    value: (asSubagent ? AS_SUBAGENT : '') + agent.id,
    label: agent.name,
    hint: dotted([
      agent.source.format,
      asSubagent && isBuiltIn(agent) && 'sub-agent',
      !asSubagent && !isBuiltIn(agent) && !isMode(agent) && 'also a sub-agent',
      agent.description,
    ]),
    group,
    paint: theme.agent(agent),
    isFolded: !unfolded && isBuiltIn(agent) && agent.source.format !== 'troupe' && agent.id !== current.id,
  });
  const visible = visibleAgents(catalog);
  const own = visible.filter((agent) => !isBuiltIn(agent));
  // In some formats every agent can be called. One whose file says so is listed as a sub-agent too.
  const isCalled = (agent: AgentDefinition): boolean =>
    agent.mode === 'subagent' || (!isMode(agent) && agent.origins?.mode?.line !== undefined);
  return [
    ...own.filter(({ mode }) => mode !== 'subagent').map((agent) => itemOf(agent, 'Your agents')),
    ...own.filter(isCalled).map((agent) => itemOf(agent, 'Sub-agents', true)),
    ...catalog.entries.flatMap(({ status, agent }) =>
      status === 'rejected'
        ? { value: agent.id, label: agent.name, hint: agent.rejected, group: 'Did not load', paint: theme.red }
        : [],
    ),
    ...visible.filter(isBuiltIn).map((agent) => itemOf(agent, 'Built in')),
  ];
}

/** A written agent beats a built-in of its name, so its slug is enough unless another written one has that too. */
function plainName(agent: AgentDefinition, catalog: Catalog): string {
  return shortName(agent, {
    ...catalog,
    entries: catalog.entries.filter((each) => each.agent.source.scope !== 'builtin'),
  });
}
