import { namesOf, TroupeError, type AgentDefinition, type Catalog } from '@troupejs/core';

/** The agent of that name, or else the default one. Throws unless it can lead a conversation. */
export function primaryAgent(catalog: Catalog, wanted: string | AgentDefinition | undefined): AgentDefinition {
  const agent = typeof wanted === 'object' ? wanted : catalog.find(wanted);
  if (agent.mode !== 'subagent') return agent;
  const advice = `Hand it a task with @${shortName(agent, catalog)}.`;
  throw new TroupeError('not-primary', `agent "${agent.name}" is a subagent, not a primary agent. ${advice}`);
}

/** What a picker offers, in its order: Troupe's default, what the user wrote, then each format's built-in modes. */
export function visibleAgents({ entries }: Catalog): AgentDefinition[] {
  const rank = ({ source }: AgentDefinition): number =>
    source.format === 'troupe' ? 0 : source.scope === 'builtin' ? 2 : 1;
  return entries
    .flatMap(({ status, agent }) => (status === 'loaded' && !agent.hidden ? agent : []))
    .sort((a, b) => rank(a) - rank(b));
}

/** Its slug, unless another agent answers to that too. */
export function shortName({ id, source }: AgentDefinition, { entries }: Catalog): string {
  const slug = id.slice(source.format.length + 1);
  return entries.some(({ agent }) => agent.id !== id && namesOf(agent).includes(slug)) ? id : slug;
}
