import { createAnthropic } from '@ai-sdk/anthropic';
import type { Call, Exchange } from '@troupejs/kit/ai-sdk';
import { outputCapOf, thinkingFor, turnsToCache } from './settings.ts';

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

export function throughSdk(call: Call): Pick<Exchange, 'model' | 'options'> {
  const { prompt, providerOptions } = call.options;
  const { type, display, budget, effort } = thinkingFor(call) ?? {};
  const thinking = type && { type, display, budgetTokens: budget };
  const cached = turnsToCache(call);
  return {
    model: createAnthropic(call.connection).messages(call.id),
    options: {
      prompt: prompt.map((turn) => (cached.has(turn) ? { ...turn, providerOptions: CACHED } : turn)),
      // The SDK adds the budget to the cap.
      maxOutputTokens: outputCapOf(call) - (budget ?? 0),
      // Unbuffered tool arguments skip the service's own check of their JSON, and gateways refuse the field.
      providerOptions: { anthropic: { toolStreaming: false, thinking, effort, ...providerOptions?.anthropic } },
    },
  };
}
