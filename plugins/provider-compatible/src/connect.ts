import type { ModelReply } from '@troupejs/core';
import type { Call, AnyExchange } from '@troupejs/kit/ai-sdk';
import { textOf } from '@troupejs/kit/text';
import { ChunkReader, type Chunk } from './chunks.ts';
import { keepReasoning } from './reasoning.ts';
import { writeRequest } from './request.ts';

const BARE_TURNS = 'turns without a field for reasoning';
const LONG_IDS = 'long call ids';

export function connect(call: Call): AnyExchange {
  const { baseURL = '', apiKey, headers } = call.connection;
  const chunks = new ChunkReader();
  const includeUsage = !call.refused('usage');
  const isOpenRouter = serviceIs('openrouter', call);
  const wantsReasoning = call.facts.wantsReasoningBack ?? (serviceIs('deepseek', call) || call.refused(BARE_TURNS));
  const wantsShortIds = serviceIs('mistral', call) || call.refused(LONG_IDS);
  const effort = call.refused('effort') ? undefined : call.effort;
  return {
    model: {
      url: `${baseURL.replace(/\/$/, '')}/chat/completions`,
      headers: { authorization: `Bearer ${apiKey}`, ...headers },
      body: writeRequest(call, { includeUsage, isOpenRouter, wantsReasoning, wantsShortIds, effort }),
      read: (chunk) => chunks.read(chunk),
      end: () => chunks.end(),
    },
    optional: {
      usage: includeUsage ? /stream_options/ : undefined,
      effort: effort === undefined ? undefined : /reasoning[_. ]?effort/i,
      // Leaving reasoning out cures other complaints about it, and is the cause of this one.
      replay: /^(?!.*(passed back|is missing)).*(reasoning(_content|_details)\b|signature)/i,
      [BARE_TURNS]: wantsReasoning ? undefined : /reasoning_content.*(passed back|is missing)/i,
      [LONG_IDS]: wantsShortIds ? undefined : /call id.*length of 9/i,
    },
    watch: ({ choices }: Chunk) => (choices?.[0]?.finish_reason ? 'last' : undefined),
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
