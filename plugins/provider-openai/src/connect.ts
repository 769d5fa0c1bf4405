import { createOpenAI } from '@ai-sdk/openai';
import type { Call, Exchange } from '@troupejs/kit/ai-sdk';
import { watchEvents } from './events.ts';

export function connect(call: Call): Exchange {
  const { request, effort, env, options } = call;
  const account = request.model.provider.name === 'openai' && {
    organization: env.OPENAI_ORG_ID,
    project: env.OPENAI_PROJECT_ID,
  };
  const reasons = Boolean(call.facts.efforts?.length);
  const summarises = reasons && effort !== 'none' && !call.refused('summary');
  const openai = {
    reasoningEffort: effort,
    reasoningSummary: summarises ? 'auto' : undefined,
    forceReasoning: reasons || undefined,
    promptCacheKey: request.session.slice(0, 64),
    ...options.providerOptions?.openai,
    // Nothing is kept at the vendor, so the reasoning travels with the history, encrypted.
    store: false,
    instructions: options.prompt.find((message) => message.role === 'system')?.content,
  };
  return {
    model: createOpenAI({ ...call.connection, ...account }).responses(call.id),
    options: {
      prompt: options.prompt.filter(({ role }) => role !== 'system'),
      // Strict mode would refuse any schema with an optional property.
      tools: options.tools?.map((tool) => (tool.type === 'function' ? { ...tool, strict: false } : tool)),
      providerOptions: { openai },
    },
    optional: {
      summary: summarises ? /reasoning.summar/i : undefined,
      replay: /encrypted.content|required .?(reasoning|following).? item|item with id .?rs_/i,
    },
    watch: watchEvents(call.id),
    // The service gives a reason only for a response that it did not complete.
    finish: (reply, reason) => (reason && reply.stop === 'end' ? { ...reply, stop: 'length' } : reply),
  };
}
