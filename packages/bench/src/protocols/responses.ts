import { INPUT_TOKENS, OUTPUT_TOKENS, textOf, TOTAL_TOKENS } from './protocol.ts';
import type { Content, Message, Protocol, Schema } from './protocol.ts';

interface WireTool {
  readonly name: string;
  readonly parameters?: Schema;
  /** Set on a namespace. */
  readonly tools?: readonly WireTool[];
}

interface Body {
  readonly instructions?: string;
  readonly tools?: readonly WireTool[];
  readonly input: string | readonly { type?: string; role?: string; content?: Content; output?: Content }[];
}

export const responses: Protocol<Body> = {
  path: /\/responses$/,
  parse({ instructions, tools = [], input }) {
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
    return {
      tools: tools.flatMap((outer) =>
        (outer.tools ?? [outer]).map(({ name, parameters: schema }) => ({
          name,
          schema,
          namespace: outer.tools && outer.name,
        })),
      ),
      said: textOf([instructions, ...items.filter(({ role }) => role !== 'assistant').map(({ content }) => content)]),
      results: items.filter(({ type }) => type === 'function_call_output').map(({ output }) => textOf(output)),
    };
  },
  whole,
  events: (message) => [
    { type: 'response.created', response: { ...whole(message), status: 'in_progress', output: [] } },
    ...itemsOf(message).flatMap((item, index) => {
      const [empty, deltas] = message.text
        ? [
            { content: [] },
            message.pieces.map((delta) => ({ type: 'response.output_text.delta', content_index: 0, delta })),
          ]
        : [{ arguments: '' }, [{ type: 'response.function_call_arguments.delta', delta: item.arguments }]];
      return [
        { type: 'response.output_item.added', output_index: index, item: { ...item, ...empty } },
        ...deltas.map((delta) => ({ ...delta, output_index: index, item_id: item.id })),
        { type: 'response.output_item.done', output_index: index, item },
      ];
    }),
    { type: 'response.completed', response: whole(message) },
  ],
};

function whole(message: Message): object {
  const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS, total_tokens: TOTAL_TOKENS };
  const { id, model } = message;
  return {
    id: `resp_${id}`,
    object: 'response',
    created_at: 1,
    model,
    status: 'completed',
    output: itemsOf(message),
    usage,
  };
}

function itemsOf({ id, text, calls }: Message): Record<string, unknown>[] {
  const content = [{ type: 'output_text', text, annotations: [] }];
  if (text) return [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }];
  return calls.map(({ id: callId, name, namespace, json }) => ({
    type: 'function_call',
    id: `fc_${callId}`,
    call_id: callId,
    name,
    namespace,
    arguments: json,
    status: 'completed',
  }));
}
