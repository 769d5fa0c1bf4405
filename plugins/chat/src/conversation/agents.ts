import { namesOf, TroupeError, type AgentDefinition, type Catalog } from '@troupejs/core';

/** The agent of that name, or else the default one. Throws unless it can lead a conversation. */
export function primaryAgent(catalog: Catalog, wanted: string | AgentDefinition | undefined): AgentDefinition {
  const agent = typeof wanted === 'object' ? wanted : catalog.find(wanted);
  if (agent.mode !== 'subagent') return agent;
  const advice = `Hand it a task with @${shortName(agent, catalog)}.`;
  throw new TroupeError('not-primary', `agent "${agent.name}" is a subagent, not a primary agent. ${advice}`);
}

/** What a picker offers: the user's own first. */
export function visibleAgents({ entries }: Catalog): AgentDefinition[] {
  const agents = entries.flatMap(({ status, agent }) => (status === 'loaded' && !agent.hidden ? agent : []));
  return agents.toSorted((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)));
}

export function isBuiltIn({ source }: AgentDefinition): boolean {
  return source.scope === 'builtin';
}

/** Whether it is only ever talked to. One that can be delegated to is a helper, and no mode. */
export function isMode({ mode, delegation }: AgentDefinition): boolean {
  return mode === 'primary' || (mode === 'all' && delegation?.callable === false);
}

/** A format's mode for planning, or the user's own version of it. */
export function isPlanner(agent: AgentDefinition): boolean {
  return isMode(agent) && agent.name.toLowerCase() === 'plan';
}

/** Its slug, unless another agent answers to that too. */
export function shortName({ id, source }: AgentDefinition, { entries }: Catalog): string {
  const slug = id.slice(source.format.length + 1);
  return entries.some(({ agent }) => agent.id !== id && namesOf(agent).includes(slug)) ? id : slug;
}
