import { createAnthropic, type AnthropicLanguageModelOptions as Options } from '@ai-sdk/anthropic';
import { ModelError } from '@troupejs/core';
import type { Call, Exchange, PromptMessage } from '@troupejs/kit/ai-sdk';
import { readEvents } from './events.ts';

const BUDGETS: Readonly<Record<string, number>> = { low: 2048, medium: 8192, high: 16_000, xhigh: 24_000, max: 31_000 };
const CAP_FOR_UNKNOWN_MODEL = 8192;
const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

export function connect(call: Call): Exchange {
  const { baseURL = '', ...connection } = call.connection;
  const provider = createAnthropic({
    ...connection,
    // A gateway may want both, and the SDK takes only one.
    headers: { ...(call.token && { authorization: `Bearer ${call.token}` }), ...connection.headers },
    // By convention the address is given without the version, but people copy it both ways.
    baseURL: baseURL.replace(/(\/v1)?\/*$/, '/v1'),
  });
  const thinking = thinkingFor(call);
  const budget = thinking.thinking && 'budgetTokens' in thinking.thinking ? (thinking.thinking.budgetTokens ?? 0) : 0;
  const { prompt, providerOptions } = call.options;
  return {
    model: provider.messages(call.id),
    options: {
      prompt: call.switches.cache === false ? prompt : withCacheMarks(prompt),
      // The SDK adds the budget to the cap.
      maxOutputTokens: outputCapOf(call) - budget,
      // Unbuffered tool arguments skip the service's own check of their JSON, and gateways refuse the field.
      providerOptions: { anthropic: { toolStreaming: false, ...thinking, ...providerOptions?.anthropic } },
    },
    optional: { replay: /bound to a different conversation|invalid .?signature|thinking.*cannot be modified/i },
    ...readEvents(),
    finish(reply, reason) {
      if (reason === 'schema_enforcement_failed')
        throw new ModelError('transient', `${call.id} wrote an invalid call.`);
      return reason === 'pause_turn' ? { ...reply, stop: 'pause' } : reply;
    },
  };
}

function outputCapOf({ facts }: Call): number {
  return facts.maxOutput ?? facts.outputLimit ?? CAP_FOR_UNKNOWN_MODEL;
}

function thinkingFor(call: Call): Pick<Options, 'thinking' | 'effort'> {
  const { effort } = call;
  const { reasoning } = call.facts;
  if (effort === undefined && reasoning !== 'always') return {};
  if (effort === 'none') return reasoning === 'budget' ? {} : { thinking: { type: 'disabled' } };
  if (reasoning !== 'budget') {
    return { thinking: { type: 'adaptive', display: 'summarized' }, effort: effort as Options['effort'] };
  }
  const budgetTokens = Math.min(BUDGETS[effort ?? ''] ?? 0, Math.floor(outputCapOf(call) / 2));
  return budgetTokens < 1024 ? {} : { thinking: { type: 'enabled', budgetTokens } };
}

/**
 * Marks the system prompt, which other conversations share, and the end of this request and of the one before.
 * A mark looks back only 20 blocks, so after many parallel calls the last alone would miss the cache.
 */
function withCacheMarks(prompt: readonly PromptMessage[]): PromptMessage[] {
  const previousEnd = prompt.findLastIndex(({ role }) => role === 'assistant') - 1;
  return prompt.map((message, index) =>
    message.role === 'system' || index === previousEnd || index === prompt.length - 1
      ? { ...message, providerOptions: CACHED }
      : message,
  );
}
