import { createHash } from 'node:crypto';
import type { Run } from '@troupejs/core';
import { perConversation } from '../tools/index.ts';

// By content and not by time, so that a formatter or a checkout that changes nothing stops no edit.
const stamps = perConversation(() => new Map<string, string>());

function stampOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64');
}

/** Notes the version of a file that the agent knows or, with `undefined`, that it knows none. */
export function markSeen(run: Run, realPath: string, bytes: Buffer | undefined): void {
  if (bytes) stamps(run.conversation).set(realPath, stampOf(bytes));
  else stamps(run.conversation).delete(realPath);
}

export function knowledgeOf(run: Run, realPath: string, bytes: Buffer): 'current' | 'stale' | 'none' {
  const stamp = stamps(run.conversation).get(realPath);
  if (stamp === undefined) return 'none';
  return stamp === stampOf(bytes) ? 'current' : 'stale';
}
