import { usd, type ModelFacts } from '@troupejs/kit/ai-sdk';

const UP_TO_HIGH = ['low', 'medium', 'high'];
const LEVELS = [...UP_TO_HIGH, 'xhigh', 'max'];
const OPTIONAL: ModelFacts = { efforts: ['none', ...LEVELS] };
const LONG = { above: 272_000, input: 2, output: 1.5 };

/** A window of 272,000 is what the prompt may take: more is refused, or costs double. */
export const MODELS: Readonly<Record<string, ModelFacts>> = {
  'gpt-*': { contextWindow: 272_000, efforts: LEVELS },
  'o?': { contextWindow: 200_000, efforts: UP_TO_HIGH },
  'o?-*': { contextWindow: 200_000, efforts: UP_TO_HIGH },
  'gpt-3*': { contextWindow: 16_000, efforts: [] },
  'gpt-4*': { contextWindow: 128_000, efforts: [] },
  'gpt-4.1*': { contextWindow: 1_000_000 },
  'gpt-5*': { efforts: ['minimal', ...UP_TO_HIGH] },
  'gpt-5.*': { efforts: ['none', ...UP_TO_HIGH, 'xhigh'] },
  'gpt-5.1*': { efforts: ['none', ...UP_TO_HIGH] },
  'gpt-5.6*': OPTIONAL,
  'gpt-*-chat*': { contextWindow: 128_000, efforts: [] },
  'gpt-4o': usd([2.5, 10, 1.25]),
  'gpt-4o-mini': usd([0.15, 0.6, 0.075]),
  'gpt-4.1': usd([2, 8, 0.5]),
  'gpt-4.1-mini': usd([0.4, 1.6, 0.1]),
  'gpt-5': usd([1.25, 10, 0.125]),
  'gpt-5-mini': usd([0.25, 2, 0.025]),
  'gpt-5-nano': usd([0.05, 0.4, 0.005]),
  'gpt-5.1': usd([1.25, 10, 0.125]),
  'gpt-5.2': usd([1.75, 14, 0.175]),
  'gpt-5.3-codex': usd([1.75, 14, 0.175]),
  'gpt-5.4': usd([2.5, 15, 0.25], LONG),
  'gpt-5.4-mini': usd([0.75, 4.5, 0.075]),
  'gpt-5.4-nano': usd([0.2, 1.25, 0.02]),
  'gpt-5.5': usd([5, 30, 0.5], LONG),
  'gpt-5.6-luna': usd([0.2, 1.2, 0.02, 0.25], LONG),
  'gpt-5.6-terra': usd([2, 12, 0.2, 2.5], LONG),
  'gpt-5.6-sol': usd([4, 20, 0.4, 5], LONG),
  'gpt-6-luna': { ...OPTIONAL, ...usd([0.1, 0.5, 0.01, 0.125], LONG) },
  'gpt-6-sol': { ...OPTIONAL, ...usd([2, 10, 0.2, 2.5], LONG) },
  'gpt-6-astra': usd([10, 50, 1, 12.5], LONG),
  'gpt-6.1-terra': OPTIONAL,
  'gpt-6.1-sol': usd([2, 10, 0.1, 2.5], LONG),
};
