export { MAX_EDITABLE_BYTES, type Draft, type EditPlan } from './draft.ts';
export { unlessStale } from './foreign.ts';
export { settleKilledEdits } from './journal.ts';
export { ALL_LINES, markSeen, markShown, stampOf, type LineRange } from './seen.ts';
export { commitEdits, createEdits, previewEdits } from './service.ts';
