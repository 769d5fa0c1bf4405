import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { ModelError, type ModelReply } from '@troupejs/core';
import type { Call, Exchange, JsonObject, PromptMessage, Tokens } from '@troupejs/kit/ai-sdk';

const BUDGETS: Readonly<Record<string, number>> = { none: 0, low: 2048, medium: 8192, high: 24_576 };
const UNSIGNED = { google: { thoughtSignature: 'skip_thought_signature_validator' } };
const MODEL_FAULTS = ['MALFORMED_RESPONSE', 'UNEXPECTED_TOOL_CALL'];
/** The SDK asks for each continuation by itself, and each is billed. */
const MOST_CONTINUATIONS = 8;

interface Chunk {
  readonly candidates?: readonly { readonly finishReason?: string }[];
  readonly usageMetadata?: Readonly<
    Partial<Record<`${'prompt' | 'candidates' | 'thoughts' | 'cachedContent'}TokenCount`, number>>
  >;
}

export function connect(call: Call): Exchange {
  const { connection, options } = call;
  const address = (connection.baseURL ?? '').replace(/\/+$/, '');
  const baseURL = /\/v1((beta|alpha)\d*)?($|\/(projects|publishers)\/)/.test(address) ? address : `${address}/v1beta`;
  const functionDeclarations = (options.tools ?? []).flatMap((tool) =>
    tool.type === 'function'
      ? { name: tool.name, description: tool.description, parametersJsonSchema: tool.inputSchema }
      : [],
  );
  const toolConfig = options.toolChoice && { functionCallingConfig: { mode: 'NONE' } };
  let continuations = 0;
  let tokens: Tokens | undefined;
  return {
    model: createGoogleGenerativeAI({ ...connection, baseURL }).languageModel(call.id),
    options: {
      prompt: call.facts.reasoning === 'level' ? options.prompt.map(vouchForCalls) : options.prompt,
      tools: options.tools?.filter(({ type }) => type !== 'function'),
      toolChoice: undefined,
      providerOptions: { google: { thinkingConfig: thinkingFor(call), ...options.providerOptions?.google } },
    },
    // Written here because the SDK would cut each schema down to a subset of OpenAPI.
    extraBody: functionDeclarations.length > 0 ? { tools: [{ functionDeclarations }], toolConfig } : {},
    optional: { replay: /thought.?signature/i },
    counted: () => tokens,
    watch({ candidates, usageMetadata }: Chunk) {
      if (usageMetadata) tokens = tokensOf(usageMetadata);
      const reason = candidates?.[0]?.finishReason;
      if (reason === 'CONTINUATION' && ++continuations > MOST_CONTINUATIONS) {
        throw new ModelError(
          'final',
          `${call.id} was not done after ${MOST_CONTINUATIONS} continuations. Ask for less at once.`,
        );
      }
      return reason ? 'last' : undefined;
    },
    finish: (reply, reason = '') => checkEnding(reply, reason, call),
  };
}

function tokensOf(usage: NonNullable<Chunk['usageMetadata']>): Tokens {
  const output = (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0);
  return { input: usage.promptTokenCount ?? 0, output, cacheRead: usage.cachedContentTokenCount ?? 0, cacheWrite: 0 };
}

function thinkingFor({ effort, facts }: Call): JsonObject | undefined {
  if (facts.reasoning === 'budget')
    return { includeThoughts: effort !== 'none', thinkingBudget: BUDGETS[effort ?? ''] };
  return facts.reasoning || effort ? { includeThoughts: true, thinkingLevel: effort } : undefined;
}

/** Calls that another model made have no signature, and need the placeholder that Google gives for that case. */
function vouchForCalls(message: PromptMessage): PromptMessage {
  if (message.role !== 'assistant') return message;
  const index = message.content.findIndex(({ type }) => type === 'tool-call');
  const first = message.content[index];
  if (!first || first.providerOptions?.google?.thoughtSignature) return message;
  return { ...message, content: message.content.with(index, { ...first, providerOptions: UNSIGNED }) };
}

function checkEnding(reply: ModelReply, reason: string, { id, request }: Call): ModelReply {
  if (reply.stop !== 'end') return reply;
  const isEmpty = reply.content.every(({ type }) => type === 'reasoning');
  // After a tool's result, it may simply have nothing to add.
  if (reason === 'STOP' && (!isEmpty || request.messages.at(-1)?.role === 'tool')) return reply;
  if (reason === 'STOP') throw new ModelError('transient', `${id} sent an empty reply.`);
  const kind = MODEL_FAULTS.includes(reason) ? 'transient' : 'final';
  throw new ModelError(kind, `${request.model.name} stopped with ${reason}. Try again, or choose another model.`);
}
