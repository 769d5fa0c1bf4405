import type { ModelFacts } from '@troupejs/kit/ai-sdk';

const UP_TO_HIGH = ['low', 'medium', 'high'];

/** For ids that the catalogue lacks: one is taken for a newer model, unless its version says otherwise. */
export const MODELS: Readonly<Record<string, ModelFacts>> = {
  'gpt-*': { contextWindow: 272_000, efforts: [...UP_TO_HIGH, 'xhigh', 'max'] },
  'gpt-5*': { efforts: UP_TO_HIGH },
  'gpt-3*': { contextWindow: 16_000, efforts: [] },
  'gpt-4*': { contextWindow: 128_000, efforts: [] },
  'gpt-*-chat*': { contextWindow: 128_000, efforts: [] },
  'o?': { contextWindow: 200_000, efforts: UP_TO_HIGH },
  'o?-*': { contextWindow: 200_000, efforts: UP_TO_HIGH },
};
