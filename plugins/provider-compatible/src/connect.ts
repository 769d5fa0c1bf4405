import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { ModelReply } from '@troupejs/core';
import type { Call, Exchange } from '@troupejs/kit/ai-sdk';
import { textOf } from '@troupejs/kit/text';
import { withShortIds } from './call-ids.ts';
import { ChunkReader } from './chunks.ts';
import { keepReasoning, replayReasoning, withReasoningField } from './reasoning.ts';

const BARE_TURNS = 'turns without a field for reasoning';
const LONG_IDS = 'long call ids';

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
  const isOpenRouter = serviceIs('openrouter', call);
  const wantsReasoning = call.facts.wantsReasoningBack ?? (serviceIs('deepseek', call) || call.refused(BARE_TURNS));
  const wantsShortIds = serviceIs('mistral', call) || call.refused(LONG_IDS);
  const effort = call.refused('effort') ? undefined : call.effort;
  const isCached = isOpenRouter && /claude/i.test(call.id) && switches.cache !== false;
  const replayed = options.prompt.map(replayReasoning);
  const prompt = wantsReasoning ? replayed.map(withReasoningField) : replayed;
  return {
    model: provider.chatModel(call.id),
    options: {
      prompt: wantsShortIds ? prompt.map(withShortIds) : prompt,
      maxOutputTokens: undefined,
      providerOptions: {
        compatible: {
          [capField]: options.maxOutputTokens,
          ...(isOpenRouter ? effort && { reasoning: { effort } } : { reasoningEffort: effort }),
          ...options.providerOptions?.compatible,
        },
      },
    },
    extraBody: isCached ? { cache_control: { type: 'ephemeral' } } : {},
    optional: {
      usage: includeUsage ? /stream_options/ : undefined,
      effort: effort === undefined ? undefined : /reasoning[_. ]?effort/i,
      // Leaving reasoning out cures other complaints about it, and is the cause of this one.
      replay: /^(?!.*(passed back|is missing)).*(reasoning(_content|_details)\b|signature)/i,
      [BARE_TURNS]: wantsReasoning ? undefined : /reasoning_content.*(passed back|is missing)/i,
      [LONG_IDS]: wantsShortIds ? undefined : /call id.*length of 9/i,
    },
    watch: (chunk) => chunks.read(chunk),
    finish(reply) {
      if (call.request.model.provider.name === 'ollama') warnOfTruncation(call, reply);
      return {
        ...keepReasoning(reply, chunks.reasoning, call),
        costUsd: (isOpenRouter ? chunks.cost : undefined) ?? reply.costUsd,
      };
    },
  };
}

/** By the provider's name or, for an entry under another name, by its address. */
function serviceIs(name: string, { request, connection }: Call): boolean {
  const host = URL.parse(connection.baseURL ?? '')?.hostname ?? '';
  return request.model.provider.name === name || host.split('.').at(-2) === name;
}

/** Ollama cuts a prompt to its context without a word, and its default context is small. */
function warnOfTruncation({ request, warn }: Call, { usage }: ModelReply): void {
  const texts = [request.system, JSON.stringify(request.tools), ...request.messages.map(textOf)];
  const fewestTokens = texts.reduce((sum, text) => sum + text.length, 0) / 8;
  if (usage.input === 0 || usage.input >= fewestTokens) return;
  warn('the server seems to have cut the prompt short. Restart Ollama with OLLAMA_CONTEXT_LENGTH=65536 or more.');
}
