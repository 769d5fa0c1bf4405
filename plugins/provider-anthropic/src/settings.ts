import type { Call, PromptMessage } from '@troupejs/kit/ai-sdk';

const BUDGETS: Readonly<Record<string, number>> = { low: 2048, medium: 8192, high: 16_000, xhigh: 24_000, max: 31_000 };
const CAP_FOR_UNKNOWN_MODEL = 8192;

export interface Thinking {
  readonly type: 'disabled' | 'adaptive' | 'enabled';
  readonly display?: 'summarized';
  readonly budget?: number;
  readonly effort?: string;
}

export function outputCapOf({ facts }: Call): number {
  return facts.maxOutput ?? facts.outputLimit ?? CAP_FOR_UNKNOWN_MODEL;
}

export function thinkingFor(call: Call): Thinking | undefined {
  const { effort } = call;
  const { reasoning } = call.facts;
  if (effort === undefined && reasoning !== 'always') return undefined;
  if (effort === 'none') return reasoning === 'budget' ? undefined : { type: 'disabled' };
  if (reasoning !== 'budget') return { type: 'adaptive', display: 'summarized', effort };
  const budget = Math.min(BUDGETS[effort ?? ''] ?? 0, Math.floor(outputCapOf(call) / 2));
  return budget < 1024 ? undefined : { type: 'enabled', budget };
}

/**
 * The system prompt, which other conversations share, and the end of this request and of the one before.
 * A mark looks back only 20 blocks, so after many parallel calls the last alone would miss the cache.
 */
export function turnsToCache({ options: { prompt }, switches }: Call): ReadonlySet<PromptMessage | undefined> {
  if (switches.cache === false) return new Set();
  const system = prompt[0]?.role === 'system' ? prompt[0] : undefined;
  const previousEnd = prompt[prompt.findLastIndex(({ role }) => role === 'assistant') - 1];
  return new Set([system, previousEnd, prompt.at(-1)]);
}
