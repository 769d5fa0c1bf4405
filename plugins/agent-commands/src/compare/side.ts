import type { AgentDefinition, Catalog, Runtime } from '@troupejs/core';

/** An agent, with the runtime that read it and the other agents that were there. */
export interface Side {
  readonly agent: AgentDefinition;
  readonly catalog: Catalog;
  readonly runtime: Runtime;
}

export interface Change {
  readonly direction: 'wider' | 'narrower';
  readonly kind:
    | 'agent'
    | 'capability'
    | 'tool'
    | 'rule'
    | 'mode'
    | 'server'
    | 'hook'
    | 'limit'
    | 'delegation'
    | 'delegate'
    | 'project';
  /** Follows the agent's name: "gains execute and write". */
  readonly text: string;
  /** The canonical tools that it comes from. `mcp` stands for every MCP tool. */
  readonly tools?: readonly string[];
}

export function inWords(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

export function missingFrom<T>(others: readonly T[], items: readonly T[]): T[] {
  return items.filter((item) => !others.includes(item));
}
