import { INPUT_TOKENS, OUTPUT_TOKENS, textOf, tryParse } from './protocol.ts';
import type { Content, Message, Protocol, Schema } from './protocol.ts';

interface Body {
  readonly system?: Content;
  readonly tools?: readonly { name: string; input_schema?: Schema }[];
  readonly messages: readonly {
    role: string;
    content: string | { type: string; text?: string; content?: Content }[];
  }[];
}

const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };

export const messages: Protocol<Body> = {
  path: /\/messages$/,
  parse: (body) => ({
    tools: (body.tools ?? []).map(({ name, input_schema: schema }) => ({ name, schema })),
    said: textOf([
      body.system,
      ...body.messages.filter(({ role }) => role !== 'assistant').map((each) => each.content),
    ]),
    results: body.messages
      .flatMap(({ content }) => (typeof content === 'string' ? [] : content))
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOf(content)),
  }),
  whole: (message) => ({ ...headOf(message), content: blocksOf(message), stop_reason: stopOf(message) }),
  events: (message) => [
    { type: 'message_start', message: { ...headOf(message), content: [], stop_reason: null } },
    ...blocksOf(message).flatMap((block, index) => {
      const [empty, deltas] = message.text
        ? [{ text: '' }, message.pieces.map((text) => ({ type: 'text_delta', text }))]
        : [{ input: {} }, [{ type: 'input_json_delta', partial_json: message.calls[index]?.json }]];
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...empty } },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason: stopOf(message), stop_sequence: null }, usage },
    { type: 'message_stop' },
  ],
};

function headOf({ id, model }: Message): object {
  return { id: `msg_${id}`, type: 'message', role: 'assistant', model, stop_sequence: null, usage };
}

function blocksOf({ text, calls }: Message): object[] {
  if (text) return [{ type: 'text', text }];
  return calls.map(({ id, name, json }) => ({ type: 'tool_use', id, name, input: tryParse(json) ?? {} }));
}

function stopOf({ text }: Message): string {
  return text ? 'end_turn' : 'tool_use';
}
