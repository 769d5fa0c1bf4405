import { defineSlot, type FileChange, type Run, type ToolContext, type ToolResult } from '@troupejs/core';
import type { EditPlan } from '../edits/index.ts';

/** The one way in which the tools of a runtime change files, whichever copy of the kit each of them brings. */
export interface Edits {
  preview(run: Run, plan: EditPlan): Promise<FileChange[]>;
  commit(context: ToolContext, plan: EditPlan): Promise<ToolResult>;
}

/** `previewEdits` and `commitEdits` forward to this. */
export const editsSlot = defineSlot<Edits>('edits');

/** Runs what may go over an agent's changes once it has answered, such as a formatter, so that this counts as its work. */
export type Tidying = <T>(run: Run, work: () => Promise<T>) => Promise<T>;

export const tidyingSlot = defineSlot<Tidying>('tidying');
