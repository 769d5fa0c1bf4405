import { usd, type ModelFacts } from '@troupejs/kit/ai-sdk';

const LEVELS = ['low', 'medium', 'high', 'xhigh', 'max'];
const OPTIONAL: ModelFacts = { reasoning: 'optional', efforts: ['none', ...LEVELS] };
const NO_XHIGH: ModelFacts = { reasoning: 'optional', efforts: ['none', 'low', 'medium', 'high', 'max'] };
const BUDGETED: ModelFacts = { ...OPTIONAL, reasoning: 'budget', contextWindow: 200_000, maxOutput: 64_000 };

/** `reasoning` is `always` or `optional` for adaptive thinking, and `budget` for a count of tokens. */
export const MODELS: Readonly<Record<string, ModelFacts>> = {
  '*': { maxOutput: 8192 },
  'claude-*': { contextWindow: 1_000_000, maxOutput: 64_000, reasoning: 'always', efforts: LEVELS },
  'claude-3*': { contextWindow: 200_000, maxOutput: 4096, reasoning: undefined, efforts: [] },
  'claude-fable-5': usd([10, 50, 1, 12.5]),
  'claude-fable-5-1': usd([10, 50, 0.25, 12.5]),
  'claude-opus-4': { ...BUDGETED, maxOutput: 32_000, ...usd([15, 75, 1.5, 18.75]) },
  'claude-opus-4-0': { ...BUDGETED, maxOutput: 32_000, ...usd([15, 75, 1.5, 18.75]) },
  'claude-opus-4-1': { ...BUDGETED, maxOutput: 32_000, ...usd([15, 75, 1.5, 18.75]) },
  'claude-opus-4-5': { ...BUDGETED, ...usd([5, 25, 0.5, 6.25]) },
  'claude-opus-4-6': { ...NO_XHIGH, ...usd([5, 25, 0.5, 6.25]) },
  'claude-opus-4-7': { ...OPTIONAL, ...usd([5, 25, 0.5, 6.25]) },
  'claude-opus-4-8': { ...OPTIONAL, ...usd([5, 25, 0.5, 6.25]) },
  'claude-opus-5': { ...OPTIONAL, ...usd([5, 25, 0.5, 6.25]) },
  'claude-opus-5-5': usd([4, 20, 0.2, 5]),
  'claude-sonnet-4': { ...BUDGETED, ...usd([3, 15, 0.3, 3.75]) },
  'claude-sonnet-4-0': { ...BUDGETED, ...usd([3, 15, 0.3, 3.75]) },
  'claude-sonnet-4-5': { ...BUDGETED, ...usd([3, 15, 0.3, 3.75], { above: 200_000, input: 2, output: 1.5 }) },
  'claude-sonnet-4-6': { ...NO_XHIGH, ...usd([3, 15, 0.3, 3.75]) },
  'claude-sonnet-5': { ...OPTIONAL, ...usd([2, 10, 0.2, 2.5]) },
  'claude-sonnet-5-5': usd([2, 10, 0.1, 2.5]),
  'claude-haiku-4-5': { ...BUDGETED, ...usd([1, 5, 0.1, 1.25]) },
  'claude-haiku-5-5': { ...OPTIONAL, ...usd([0.1, 0.5, 0.01, 0.125], { above: 100_000, input: 5, output: 5 }) },
};
