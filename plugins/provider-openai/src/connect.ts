import { OpenAIResponsesLanguageModel } from '@ai-sdk/openai/internal';
import type { Call, Exchange } from '@troupejs/kit/ai-sdk';
import { watchEvents } from './events.ts';

export function connect(call: Call): Exchange {
  const { request, effort, options } = call;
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
    model: createModel(call),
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

/** Made directly, as the SDK's Azure provider does: other servers need each message's type, and the factory omits it. */
function createModel({
  id,
  request,
  env,
  connection: { apiKey, baseURL = '', headers, fetch },
}: Call): Exchange['model'] {
  const account = request.model.provider.name === 'openai' && {
    'OpenAI-Organization': env.OPENAI_ORG_ID,
    'OpenAI-Project': env.OPENAI_PROJECT_ID,
  };
  return new OpenAIResponsesLanguageModel(id, {
    provider: 'openai.responses',
    url: ({ path }) => baseURL.replace(/\/+$/, '') + path,
    headers: () => ({ authorization: `Bearer ${apiKey}`, ...account, ...headers }),
    fetch,
    explicitMessageItemType: true,
  });
}
