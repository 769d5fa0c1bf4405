import { CAPABILITIES, type AgentDefinition, type Capability } from '@troupejs/core';
import { DEFAULT_LIMITS } from '@troupejs/kit/contracts';
import { asChildOf, asItRuns, delegatesOf, powersOf, type Parent, type Powers } from '@troupejs/kit/powers';
import type { Side } from './side.ts';

export interface Reach {
  readonly delegates: readonly AgentDefinition[];
  /** For each thing that it cannot do itself but a descendant can, the ids of the agents that lead there. */
  readonly through: ReadonlyMap<Capability, readonly string[]>;
}

export function reachOf({ agent, catalog, runtime }: Side, own: Powers): Reach {
  const childrenOf = (parent: Parent): AgentDefinition[] =>
    parent.tools.some(({ name }) => name === 'delegate') ? delegatesOf(parent.agent, catalog) : [];
  const top = {
    agent: asItRuns(agent),
    tools: own.tools,
    can: own.can,
    depth: agent.mode === 'subagent' ? 1 : 0,
    chain: [] as string[],
  };
  const maxDepth = runtime.environment.settings.limits?.maxDepth ?? DEFAULT_LIMITS.maxDepth;

  const through = new Map<Capability, string[]>();
  const queue = [top];
  const seen = new Set<string>();
  for (const parent of queue) {
    if (parent.depth >= maxDepth || own.can.length + through.size === CAPABILITIES.length) break;
    for (const found of childrenOf(parent)) {
      const child = asChildOf(parent, found);
      const { tools, can } = powersOf(child, runtime, parent);
      const chain = [...parent.chain, child.id];
      for (const each of can) if (!own.can.includes(each) && !through.has(each)) through.set(each, chain);
      // Parents that are alike in all that delegation depends on lead to the same places.
      const rules = [...new Set(child.permissions?.flat().map(({ decision, text }) => decision + text))];
      const likeness = JSON.stringify([
        child.source.format,
        child.delegation,
        can,
        tools.map(({ name }) => name),
        rules,
      ]);
      if (!seen.has(likeness) && seen.add(likeness))
        queue.push({ agent: child, tools, can, depth: parent.depth + 1, chain });
    }
  }
  return { delegates: childrenOf(top), through };
}
