import { checkAnswered, checkTools, halves, MOCK_USAGE, refuseUnless, splitBefore, type Wire } from './wire.ts';

interface Item {
  readonly type?: string;
  readonly role?: string;
  readonly id?: string;
  readonly call_id?: string;
  readonly encrypted_content?: string;
}

interface Body {
  readonly model: string;
  readonly store?: boolean;
  readonly include?: readonly string[];
  readonly prompt_cache_key?: string;
  readonly reasoning?: { readonly effort?: string };
  readonly tools?: readonly {
    readonly type: string;
    readonly name: string;
    readonly parameters?: object;
    readonly strict?: boolean;
  }[];
  readonly input: readonly Item[];
}

const FAILURES = {
  invalid: [400, 'invalid_request_error'],
  'bad-key': [401, 'invalid_api_key'],
  'unknown-model': [404, 'model_not_found'],
  'rate-limit': [429, 'rate_limit_exceeded'],
  overloaded: [503, 'server_is_overloaded'],
  quota: [429, 'insufficient_quota'],
  overflow: [400, 'context_length_exceeded'],
} as const;

/** OpenAI Responses, with nothing stored. */
export function responsesWire(): Wire<Body> {
  /** For each call that followed reasoning, the id of that reasoning. */
  const reasoningOf = new Map<unknown, string>();
  let serial = 0;
  return {
    basePath: '/v1',
    path: /^\/v1\/responses$/,
    keyOf: (headers) => headers.authorization?.replace('Bearer ', ''),
    check({ body }) {
      const { input, reasoning, model } = body;
      const functions = (body.tools ?? []).filter(({ type }) => type === 'function');
      checkTools(functions.map(({ name, parameters }) => ({ name, schema: parameters })));
      refuseUnless(
        functions.every(({ strict }) => strict === false),
        'A strict schema must require every property.',
      );
      refuseUnless(body.store === false, 'This organisation stores nothing.');
      refuseUnless((body.prompt_cache_key?.length ?? 0) <= 64, 'prompt_cache_key is too long.');
      refuseUnless(!model.startsWith('gpt-4') || !reasoning, 'This model does not reason.');
      refuseUnless(
        model.startsWith('gpt-4') || reasoning?.effort === 'none' || !('temperature' in body || 'top_p' in body),
        'This model takes no sampling settings.',
      );
      const idsOf = (type: string): unknown[] => input.flatMap((item) => (item.type === type ? item.call_id : []));
      checkAnswered(idsOf('function_call'), idsOf('function_call_output'));
      for (const [index, { type, id, call_id: callId = '', encrypted_content: encrypted }] of input.entries()) {
        const needs = reasoningOf.get(id);
        refuseUnless(callId.length <= 64, 'call_id is too long.');
        refuseUnless(type !== 'item_reference', 'Items are not stored.');
        refuseUnless(!needs || input.some((item) => item.id === needs), `${id} lacks its required 'reasoning' item.`);
        if (type !== 'reasoning') continue;
        const next = input[index + 1];
        refuseUnless(encrypted === `sealed-${id}`, 'The encrypted content could not be verified.');
        refuseUnless(
          next?.type === 'function_call' || next?.role === 'assistant',
          `${id} lacks its required following item.`,
        );
      }
    },
    stream({ reasoning, text, calls = [], stop }, { body }) {
      const thought = `rs_${++serial}`;
      const items: [added: Item & Record<string, unknown>, done: object, ...deltas: object[]][] = calls.map(
        (call, index) => [
          {
            type: 'function_call',
            id: `fc_${serial}_${index}`,
            call_id: `call_${serial}_${index}`,
            name: call.name,
            arguments: '',
          },
          { arguments: halves(call).join(''), status: 'completed' },
          ...halves(call).map((delta) => ({ type: 'response.function_call_arguments.delta', delta })),
        ],
      );
      if (text !== undefined)
        items.unshift([
          { type: 'message', id: `msg_${serial}` },
          {},
          { type: 'response.output_text.delta', delta: text },
        ]);
      if (reasoning !== undefined) {
        for (const [{ id }] of items) reasoningOf.set(id, thought);
        items.unshift([
          { type: 'reasoning', id: thought, encrypted_content: 'sea' },
          { encrypted_content: body.include?.includes('reasoning.encrypted_content') ? `sealed-${thought}` : null },
          { type: 'response.reasoning_summary_part.added', summary_index: 0 },
          { type: 'response.reasoning_summary_text.delta', summary_index: 0, delta: reasoning },
          { type: 'response.reasoning_summary_part.done', summary_index: 0 },
        ]);
      }
      const { input, cached, output } = MOCK_USAGE;
      const usage = { input_tokens: input, input_tokens_details: { cached_tokens: cached }, output_tokens: output };
      const incomplete_details = stop && { reason: stop === 'length' ? 'max_output_tokens' : 'content_filter' };
      const events = [
        { type: 'response.created', response: { id: `resp_${serial}`, created_at: 1, model: body.model } },
        ...items.flatMap(([item, done, ...deltas], output_index) => [
          { type: 'response.output_item.added', output_index, item },
          ...deltas.map((delta) => ({ ...delta, item_id: item.id, output_index })),
          { type: 'response.output_item.done', output_index, item: { ...item, ...done } },
        ]),
        { type: stop ? 'response.incomplete' : 'response.completed', response: { usage, incomplete_details } },
      ];
      return splitBefore(events, calls.length > 0 ? 3 : 1);
    },
    failure(kind, message) {
      const [status, code] = FAILURES[kind];
      const body = { type: 'error', sequence_number: 0, error: { message, type: code, code, param: null } };
      return { status, headers: { 'retry-after-ms': '10' }, body };
    },
  };
}
