import { INPUT_TOKENS, OUTPUT_TOKENS, textOf, TOTAL_TOKENS } from './protocol.ts';
import type { Content, Message, Protocol, Schema } from './protocol.ts';

interface Body {
  readonly tools?: readonly { function?: { name: string; parameters?: Schema } }[];
  readonly messages: readonly { role: string; content: Content }[];
}

const usage = { prompt_tokens: INPUT_TOKENS, completion_tokens: OUTPUT_TOKENS, total_tokens: TOTAL_TOKENS };

export const chat: Protocol<Body> = {
  path: /\/chat\/completions$/,
  parse: ({ tools = [], messages }) => ({
    tools: tools.flatMap((tool) => tool.function ?? []).map(({ name, parameters: schema }) => ({ name, schema })),
    said: textOf(messages.filter(({ role }) => role !== 'assistant' && role !== 'tool').map(({ content }) => content)),
    results: messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
  }),
  whole: (message) => ({
    ...headOf(message, 'chat.completion'),
    choices: [{ index: 0, message: contentOf(message), finish_reason: stopOf(message) }],
    usage,
  }),
  events(message) {
    const head = headOf(message, 'chat.completion.chunk');
    const deltas = message.text ? message.pieces.map((text) => contentOf({ ...message, text })) : [contentOf(message)];
    return [
      ...deltas.map((delta) => ({ ...head, choices: [{ index: 0, delta, finish_reason: null }] })),
      { ...head, choices: [{ index: 0, delta: {}, finish_reason: stopOf(message) }], usage },
      '[DONE]',
    ];
  },
};

function headOf({ id, model }: Message, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: 1, model };
}

function contentOf({ text, calls }: Message): object {
  const called = calls.map(({ id, name, json }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: json },
  }));
  return { role: 'assistant', ...(text ? { content: text } : { tool_calls: called }) };
}

function stopOf({ text }: Message): string {
  return text ? 'stop' : 'tool_calls';
}
