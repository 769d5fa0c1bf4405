export { commitEdits, previewEdits, type EditPlan } from './commit.ts';
export { MAX_EDITABLE_BYTES, type Draft } from './draft.ts';
export { markSeen } from './seen.ts';
