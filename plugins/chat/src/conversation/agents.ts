import { namesOf, TroupeError, type AgentDefinition, type Catalog } from '@troupejs/core';

/** The agent of that name, or else the default one. Throws unless it can lead a conversation. */
export function primaryAgent(catalog: Catalog, wanted: string | AgentDefinition | undefined): AgentDefinition {
  const agent = typeof wanted === 'object' ? wanted : catalog.find(wanted);
  if (agent.mode !== 'subagent') return agent;
  const advice = `Hand it a task with @${shortName(agent, catalog)}.`;
  throw new TroupeError('not-primary', `agent "${agent.name}" is a subagent, not a primary agent. ${advice}`);
}

const GROUPS = ['Your agents', 'Built-in modes', 'Sub-agents', 'Other built-in agents'] as const;

/** A format's built-in that can be delegated to is one of its helpers, and no mode. */
export function groupOf({ mode, source }: AgentDefinition): (typeof GROUPS)[number] {
  if (mode === 'subagent') return 'Sub-agents';
  if (source.scope !== 'builtin') return 'Your agents';
  return mode === 'primary' || source.format === 'troupe' ? 'Built-in modes' : 'Other built-in agents';
}

/** What a picker offers, group by group. */
export function visibleAgents({ entries }: Catalog): AgentDefinition[] {
  const agents = entries.flatMap(({ status, agent }) => (status === 'loaded' && !agent.hidden ? agent : []));
  return GROUPS.flatMap((group) => agents.filter((agent) => groupOf(agent) === group));
}

/** Its slug, unless another agent answers to that too. */
export function shortName({ id, source }: AgentDefinition, { entries }: Catalog): string {
  const slug = id.slice(source.format.length + 1);
  return entries.some(({ agent }) => agent.id !== id && namesOf(agent).includes(slug)) ? id : slug;
}
