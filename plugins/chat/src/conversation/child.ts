import type { AgentDefinition, Receipt, Run } from '@troupejs/core';
import type { Transcript } from './transcript.ts';

/** One run of a subagent, at any depth. */
export interface Child {
  readonly id: string;
  readonly agent: Pick<AgentDefinition, 'id' | 'name' | 'color'>;
  readonly model: string;
  readonly task: string;
  /** Absent when the top-level agent started it. */
  readonly parent: Child | undefined;
  readonly transcript: Transcript;
  /** These two are absent when it ran before the conversation was resumed. */
  readonly run?: Run;
  readonly startedAt?: number;
  tokens: number;
  end?: Pick<Receipt, 'status' | 'costUsd'> & { readonly at?: number };
}

export function lineageOf(child: Child): Child[] {
  return [...(child.parent ? lineageOf(child.parent) : []), child];
}
