import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { ModelReply } from '@troupejs/core';
import type { Call, Exchange } from '@troupejs/kit/ai-sdk';
import { textOf } from '@troupejs/kit/text';
import { ChunkReader } from './chunks.ts';
import { keepReasoning, replayReasoning } from './reasoning.ts';

export function connect(call: Call): Exchange {
  const { connection, options, switches } = call;
  const includeUsage = !call.refused('usage');
  const provider = createOpenAICompatible({
    ...connection,
    name: 'compatible',
    baseURL: connection.baseURL ?? '',
    includeUsage,
  });
  const capField = switches.maxTokensField === 'max_completion_tokens' ? switches.maxTokensField : 'max_tokens';
  const chunks = new ChunkReader();
  return {
    model: provider.chatModel(call.id),
    options: {
      prompt: options.prompt.map(replayReasoning),
      maxOutputTokens: undefined,
      providerOptions: {
        compatible: {
          [capField]: options.maxOutputTokens,
          reasoningEffort: call.effort,
          ...options.providerOptions?.compatible,
        },
      },
    },
    optional: {
      usage: includeUsage ? /stream_options/ : undefined,
      replay: /reasoning(_content|_details)\b|signature/i,
    },
    watch: (chunk) => chunks.read(chunk),
    finish(reply) {
      if (call.request.model.provider.name === 'ollama') warnOfTruncation(call, reply);
      const isBilled = call.request.model.provider.name === 'openrouter';
      return {
        ...keepReasoning(reply, chunks.reasoning, call),
        costUsd: (isBilled ? chunks.cost : undefined) ?? reply.costUsd,
      };
    },
  };
}

/** Ollama cuts a prompt to its context without a word, and its default context is small. */
function warnOfTruncation({ request, warn }: Call, { usage }: ModelReply): void {
  const texts = [request.system, JSON.stringify(request.tools), ...request.messages.map(textOf)];
  const fewestTokens = texts.reduce((sum, text) => sum + text.length, 0) / 8;
  if (usage.input === 0 || usage.input >= fewestTokens) return;
  warn('the server seems to have cut the prompt short. Restart Ollama with OLLAMA_CONTEXT_LENGTH=65536 or more.');
}
