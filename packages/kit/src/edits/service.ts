import { defineSlot, type FileChange, type Run, type ToolContext, type ToolResult } from '@troupejs/core';
import { editsSlot, type Edits } from '../contracts/index.ts';
import { commit, preview } from './commit.ts';
import type { EditPlan } from './draft.ts';

const fallbackSlot = defineSlot<Edits>('editsFallback');

export function createEdits(): Edits {
  // One queue for every agent. A write takes milliseconds, and with one lock none can deadlock.
  let queue: Promise<unknown> = Promise.resolve();
  return {
    preview,
    commit(context, plan) {
      const result = queue.then(() => commit(context, plan));
      queue = result.catch(() => undefined);
      return result;
    },
  };
}

/** For a tool's `preview`. It throws what `commitEdits` would. */
export function previewEdits(run: Run, plan: EditPlan): Promise<FileChange[]> {
  return editsOf(run).preview(run, plan);
}

/** Carries out all of a plan or none of it, on the files that the call declared and that the agent is not behind on. */
export function commitEdits(context: ToolContext, plan: EditPlan): Promise<ToolResult> {
  return editsOf(context.run).commit(context, plan);
}

/** Where no plugin fills the slot, each tree of agents gets a service of its own. */
function editsOf({ services, root }: Run): Edits {
  return services.find(editsSlot) ?? root.conversation.state(fallbackSlot, createEdits);
}
