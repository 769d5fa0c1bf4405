import { TroupeError, type AgentDefinition } from '@troupejs/core';
import type {} from '../contracts/agent-fields.ts';

/** Throws for an agent that must not start, although its file is in order. */
export function requireUnblocked({ name, source, blocked }: AgentDefinition): void {
  if (blocked === undefined) return;
  throw new TroupeError('blocked-agent', `agent "${name}" cannot start (${source.path ?? source.note}): ${blocked}`);
}
