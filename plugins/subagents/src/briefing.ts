import { namesOf, runtimeSlot, type AgentDefinition, type Catalog, type Run } from '@troupejs/core';
import { limitsOf } from '@troupejs/kit/contracts';
import { delegatesOf } from '@troupejs/kit/powers';
import { oneLine } from '@troupejs/kit/text';

/** Characters for the whole list, which goes with every request. The more agents, the shorter each description. */
const LIST_BUDGET = 32_000;
const LONGEST_DESCRIPTION = 1_000;
const MOST_LISTED = 800;

/** Tells a parent whom it can delegate to. */
export async function briefing(run: Run): Promise<string> {
  if (run.depth >= limitsOf(run).maxDepth) return 'You are at the deepest level, so every call of this tool fails.';
  const catalog = await run.services.get(runtimeSlot).agents.latest();
  const agents = delegatesOf(run.agent, catalog);
  const fallback = `The default agent is ${run.agent.delegation?.defaultChild ?? 'a copy of you'}.`;
  if (agents.length === 0) return fallback;

  const listed = agents.slice(0, MOST_LISTED);
  const width = Math.min(LONGEST_DESCRIPTION, Math.floor(LIST_BUDGET / listed.length));
  const nameOf = shortestNames(catalog);
  const lines = listed.map((agent) => {
    const mark = agent.source.scope === 'project' ? ' (repository)' : '';
    return `- ${nameOf(agent)}${mark}: ${oneLine(agent.description ?? '', width)}`;
  });
  if (agents.length > listed.length) lines.push(`(${agents.length - listed.length} more answer to their names.)`);
  return [`${fallback} When the user names one, as @name or @agent-name, use it. Agents:`, ...lines].join('\n');
}

/** An agent's slug, unless another agent answers to that too. */
function shortestNames({ entries }: Catalog): (agent: AgentDefinition) => string {
  const owners = new Map<string, Set<string>>();
  for (const { agent } of entries) {
    for (const name of namesOf(agent)) owners.set(name, (owners.get(name) ?? new Set()).add(agent.id));
  }
  return ({ id, source }) => {
    const slug = id.slice(source.format.length + 1);
    return owners.get(slug)?.size === 1 ? slug : id;
  };
}
