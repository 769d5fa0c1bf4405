import type { ModelFacts } from '@troupejs/kit/ai-sdk';

const LEVELS = ['low', 'medium', 'high', 'xhigh', 'max'];

/**
 * For ids that the catalogue lacks: one is taken for a newer model, unless its version says otherwise.
 * `reasoning` is `always` or `optional` for adaptive thinking, and `budget` for a count of tokens.
 */
export const MODELS: Readonly<Record<string, ModelFacts>> = {
  'claude-*': {
    contextWindow: 1_000_000,
    outputLimit: 64_000,
    reasoning: 'always',
    efforts: LEVELS,
    largestImage: { side: 8000, bytes: 5 * 2 ** 20 },
  },
  'claude-*-4*': { contextWindow: 200_000, outputLimit: 32_000, reasoning: 'budget', efforts: ['none', ...LEVELS] },
  '*claude-3*': { contextWindow: 200_000, outputLimit: 4096, reasoning: undefined, efforts: [] },
};
