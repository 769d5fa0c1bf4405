import type { Call } from '@troupejs/kit/ai-sdk';
import { writeBody, type Spelling } from '@troupejs/kit/direct';
import { messagesOf, type Dialect } from './messages.ts';

export interface Choices extends Dialect {
  readonly isOpenRouter: boolean;
  readonly includeUsage: boolean;
  readonly effort: string | undefined;
}

/** The body of a request to Chat Completions. */
export function writeRequest(call: Call, choices: Choices): Uint8Array[] {
  const { prompt, tools } = call.options;
  const spelling: Spelling = {
    terms: `chat ${choices.wantsReasoning} ${choices.wantsShortIds}`,
    tool: ({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    }),
    messages: (turns) => turns.flatMap((turn) => messagesOf(turn, choices)),
  };
  const start = prompt[0]?.role === 'system' ? 1 : 0;
  // The last turn may still grow.
  const end = Math.max(start, prompt.length - 1);
  const [before, after] = [spelling.messages(prompt.slice(0, start)), spelling.messages(prompt.slice(end))];
  return writeBody(
    { fields: fieldsOf(call, choices), tools, before, settled: prompt.slice(start, end), after },
    spelling,
  );
}

function fieldsOf({ id, options, switches }: Call, { isOpenRouter, includeUsage, effort }: Choices): object {
  const { maxOutputTokens, temperature, topP, toolChoice, providerOptions } = options;
  const capField = switches.maxTokensField === 'max_completion_tokens' ? switches.maxTokensField : 'max_tokens';
  const isCached = isOpenRouter && /claude/i.test(id) && switches.cache !== false;
  // An agent's model options go as they are, apart from those that OpenCode spells as the AI SDK does.
  const { reasoningEffort, textVerbosity, strictJsonSchema: _strict, ...own } = providerOptions?.compatible ?? {};
  return {
    model: id,
    temperature,
    top_p: topP,
    [capField]: maxOutputTokens,
    ...(effort && (isOpenRouter ? { reasoning: { effort } } : { reasoning_effort: effort })),
    ...own,
    ...(reasoningEffort !== undefined && { reasoning_effort: reasoningEffort }),
    ...(textVerbosity !== undefined && { verbosity: textVerbosity }),
    ...(isCached && { cache_control: { type: 'ephemeral' } }),
    stream: true,
    stream_options: includeUsage ? { include_usage: true } : undefined,
    tool_choice: toolChoice?.type,
  };
}
