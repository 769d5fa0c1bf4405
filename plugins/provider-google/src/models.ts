import type { ModelFacts } from '@troupejs/kit/ai-sdk';

const LEVELS = ['low', 'medium', 'high'];

/**
 * For ids that the catalogue lacks: one is taken for a newer model, unless its version says otherwise.
 * `reasoning` is `level` or `budget`, after the field that the model takes.
 */
export const MODELS: Readonly<Record<string, ModelFacts>> = {
  'gemini-*': { contextWindow: 1_000_000, reasoning: 'level', efforts: LEVELS },
  'gemini-2*': { reasoning: undefined, efforts: [] },
  'gemini-2.5-*': { reasoning: 'budget', efforts: LEVELS },
};
