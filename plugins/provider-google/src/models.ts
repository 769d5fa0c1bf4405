import { usd, type ModelFacts } from '@troupejs/kit/ai-sdk';

const LEVELS = ['low', 'medium', 'high'];
const MINIMAL: ModelFacts = { efforts: ['minimal', ...LEVELS] };
const LONG = { above: 200_000, input: 2, output: 1.5 };

/** `reasoning` is `level` or `budget`, after the field that the model takes. */
export const MODELS: Readonly<Record<string, ModelFacts>> = {
  'gemini-*': { contextWindow: 1_000_000, reasoning: 'level', efforts: LEVELS },
  'gemini-*-flash-lite*': MINIMAL,
  'gemini-2*': { reasoning: undefined, efforts: [] },
  'gemini-2.5-*': { reasoning: 'budget', efforts: LEVELS },
  'gemini-2.5-flash*': { efforts: ['none', ...LEVELS] },
  'gemini-2.5-flash': usd([0.3, 2.5, 0.03]),
  'gemini-2.5-flash-lite': usd([0.1, 0.4, 0.01]),
  'gemini-2.5-pro': usd([1.25, 10, 0.125], LONG),
  'gemini-3-flash-preview': { ...MINIMAL, ...usd([0.5, 3, 0.05]) },
  'gemini-3-pro-preview': usd([2, 12, 0.2], LONG),
  'gemini-3.1-flash-lite': usd([0.25, 1.5, 0.025]),
  'gemini-3.1-pro-preview': usd([2, 12, 0.2], LONG),
  'gemini-3.5-flash': { ...MINIMAL, ...usd([1.5, 9, 0.15]) },
  'gemini-3.5-flash-lite': usd([0.3, 2.5, 0.03]),
  'gemini-3.6-flash': { ...MINIMAL, ...usd([1.5, 7.5, 0.15]) },
  'gemini-3.7-flash': usd([1.5, 7.5, 0.15]),
  'gemini-3.8-flash': usd([1.5, 7.5, 0.15]),
  'gemini-4-argon': usd([4, 20, 0.2]),
  'gemini-4-hydrogen*': { efforts: [...LEVELS, 'xhigh'] },
  'gemini-4-neon*': { efforts: [...LEVELS, 'xhigh'] },
};
