import type { AgentDefinition, Catalog } from '@troupejs/core';
import { decidingRules, isAbout, namesAgent } from './rules.ts';

/** Whether its author lets any other agent call it. */
export function isCallable({ mode, delegation }: AgentDefinition): boolean {
  return mode !== 'primary' && delegation?.callable !== false;
}

/** The agents that can be delegated to, and of the built-in ones only those that this parent's format offers. */
export function callableBy(parent: AgentDefinition, catalog: Catalog): AgentDefinition[] {
  const builtins = parent.delegation?.builtins;
  return catalog.entries.flatMap(({ status, agent }) => {
    if (status !== 'loaded' || !isCallable(agent)) return [];
    if (agent.source.scope !== 'builtin') return agent;
    const isOffered = builtins?.includes(agent.id) ?? agent.source.format === parent.source.format;
    return isOffered ? agent : [];
  });
}

/** Those of `callableBy` that the parent's own rules do not deny it. */
export function delegatesOf(parent: AgentDefinition, catalog: Catalog): AgentDefinition[] {
  const isDenied = (id: string): boolean =>
    decidingRules(
      parent.permissions ?? [],
      (rule) => isAbout(rule, 'delegate', 'delegate') && (!rule.subject || namesAgent(rule.subject, id)),
    ).some(({ decision }) => decision === 'deny');
  return callableBy(parent, catalog).filter(({ id }) => !isDenied(id));
}
