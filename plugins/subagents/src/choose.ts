import { namesOf, runtimeSlot, TroupeError } from '@troupejs/core';
import type { AgentDefinition, Catalog, RejectedAgent, Run } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { callableBy, copyOf, delegatesOf } from '@troupejs/kit/powers';
import type { Member } from './member.ts';

const MOST_SUGGESTED = 40;

/** The definition that a call means. A new child's file is read afresh; one that is continued keeps its own. */
export async function chooseChild(
  run: Run,
  input: StandardTools['delegate'],
  member: Member | undefined,
): Promise<AgentDefinition> {
  if (member) {
    const { agent, model, effort } = input;
    const changesAgent = agent !== undefined && !member.answersTo(agent);
    if (
      changesAgent ||
      (model ?? member.facts.model) !== member.facts.model ||
      (effort ?? member.facts.effort) !== member.facts.effort
    ) {
      throw new Error(`The subagent "${input.name}" exists, and keeps its agent, model and effort. Use another name.`);
    }
    if (member.facts.isCopy) return copyOf(run);
    if (member.definition) return member.definition;
  }
  const name = member?.facts.agent ?? (input.agent?.trim() || run.agent.delegation?.defaultChild);
  if (name === undefined) return copyOf(run);
  const child = findChild(name, run.agent, await run.services.get(runtimeSlot).agents.load());
  const { scope = child.source.scope } = member?.facts ?? {};
  // When a definition goes, its id passes to the one that it shadowed, which may well have more tools.
  if (scope === child.source.scope) return child;
  throw new Error(`The ${scope} agent ${name}, which "${input.name}" ran as, is gone. Start a new subagent.`);
}

function findChild(name: string, parent: AgentDefinition, catalog: Catalog): AgentDefinition {
  const wanted = name.normalize().toLowerCase().replace(/^@/, '');
  const callable = callableBy(parent, catalog);
  const named = catalog.entries.filter(({ agent }) => namesOf(agent).includes(wanted));
  // Several formats have a built-in of one name. The one that is meant has that very spelling, or is offered first.
  const areBuiltins = named.every(({ agent }) => agent.source.scope === 'builtin');
  const rankOf = ({ id }: AgentDefinition): number => parent.delegation?.builtins?.indexOf(id) ?? 0;
  const fitting = callable.filter((agent) => namesOf(agent).includes(wanted)).sort((a, b) => rankOf(a) - rankOf(b));
  const builtin = areBuiltins ? (fitting.find((agent) => agent.name === name) ?? fitting[0]) : undefined;
  if (builtin) return builtin;

  const choices = (): string => {
    const ids = delegatesOf(parent, catalog).map(({ id }) => id);
    return `Choose from: ${ids.slice(0, MOST_SUGGESTED).join(', ') || 'none; leave the agent out'}.`;
  };
  if (named.length === 0) throw new Error(`Unknown agent type: ${name} is not a valid agent type. ${choices()}`);
  if (areBuiltins) throw new Error(`${name} cannot be delegated to. ${choices()}`);
  try {
    const agent = catalog.find(wanted);
    if (callable.includes(agent)) return agent;
    throw new Error(`${agent.id} cannot be delegated to. ${choices()}`);
  } catch (error) {
    const broken = named.find(({ status }) => status === 'rejected')?.agent as RejectedAgent | undefined;
    const isBroken = broken && TroupeError.is(error) && error.code === 'broken-agent';
    if (isBroken && parent.delegation?.runsBrokenChildren) return withoutTools(broken);
    throw error;
  }
}

function withoutTools(broken: RejectedAgent): AgentDefinition {
  const none = { base: 'none', rules: [] } as const;
  return { ...broken, mode: 'subagent', prompt: '', tools: none, mcp: none };
}
