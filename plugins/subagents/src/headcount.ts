import type { Run } from '@troupejs/core';
import { limitsOf } from '@troupejs/kit/contracts';
import { perRun } from '@troupejs/kit/tools';

const countIn = perRun(() => ({ started: 0, running: 0 }));

/**
 * Takes a place for one more child in the parent's tree, and gives the function that frees it.
 * It refuses instead of waiting, because every place may be held by a parent that is itself waiting.
 */
export function admitChild(parent: Run): () => void {
  const { maxDepth, maxWidth, maxSubagents } = limitsOf(parent);
  const count = countIn(parent.root);
  if (parent.depth >= maxDepth) {
    throw new Error(`Delegation stops at ${maxDepth} levels (limits.maxDepth). Do this work yourself.`);
  }
  if (count.started >= maxSubagents) {
    throw new Error(
      `${maxSubagents} subagents have been started, which is the limit (limits.maxSubagents). Do the rest yourself.`,
    );
  }
  if (count.running >= maxWidth) {
    throw new Error(
      `${maxWidth} subagents are running, which is the limit (limits.maxWidth). Try again once some have reported.`,
    );
  }
  count.started++;
  count.running++;
  return () => {
    count.running--;
  };
}
