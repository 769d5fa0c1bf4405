import { checkAnswered, checkTools, halves, MOCK_USAGE, refuseUnless, splitBefore, type Wire } from './wire.ts';

interface Body {
  readonly tools?: readonly { readonly function: { readonly name: string; readonly parameters: object } }[];
  readonly tool_choice?: unknown;
  readonly stream_options?: { readonly include_usage?: boolean };
  readonly messages: readonly {
    readonly role: string;
    readonly content: unknown;
    readonly reasoning?: string;
    readonly reasoning_content?: string;
    readonly tool_call_id?: string;
    readonly tool_calls?: readonly { readonly id: string; readonly function: { readonly arguments: string } }[];
  }[];
}

const STATUSES = {
  invalid: 400,
  'bad-key': 401,
  'unknown-model': 404,
  'rate-limit': 429,
  overloaded: 503,
  quota: 402,
  overflow: 400,
};

/** Chat Completions, from a server that sends reasoning in `field` and wants it back there. */
export function chatWire(field: 'reasoning' | 'reasoning_content' = 'reasoning_content'): Wire<Body> {
  const reasoningOfCall = new Map<unknown, string | undefined>();
  const issued = new Set<string | undefined>([undefined]);
  let serial = 0;
  return {
    basePath: '/v1',
    path: /^\/v1\/chat\/completions$/,
    keyOf: (headers) => headers.authorization?.replace('Bearer ', ''),
    check({ body: { tools, tool_choice: choice, messages } }) {
      refuseUnless(tools ? tools.length > 0 : !choice, 'tools must not be empty.');
      checkTools((tools ?? []).map(({ function: { name, parameters } }) => ({ name, schema: parameters })));
      let [calls, results]: [unknown[], unknown[]] = [[], []];
      for (const [index, message] of messages.entries()) {
        const { role, tool_calls: made = [] } = message;
        refuseUnless(['user', 'assistant', 'tool', index === 0 && 'system'].includes(role), `Unexpected role: ${role}`);
        if (role === 'tool') {
          refuseUnless(typeof message.content === 'string', 'A tool message holds only text.');
          results.push(message.tool_call_id);
          continue;
        }
        checkAnswered(calls, results);
        [calls, results] = [made.map(({ id }) => id), []];
        for (const call of made) JSON.parse(call.function.arguments);
        const other = message[field === 'reasoning' ? 'reasoning_content' : 'reasoning'];
        refuseUnless(issued.has(message[field]) && other === undefined, 'That reasoning is not from this server.');
        refuseUnless(
          made.length === 0 || reasoningOfCall.get(calls[0]) === message[field],
          'Reasoning must be passed back.',
        );
      }
      checkAnswered(calls, results);
    },
    stream({ reasoning, text, calls = [], stop }, { body }) {
      issued.add(reasoning);
      reasoningOfCall.set(`call.${++serial}:0`, reasoning || undefined);
      const fragments = calls.flatMap((call, index) => [
        { index, id: `call.${serial}:${index}`, type: 'function', function: { name: call.name, arguments: '' } },
        ...halves(call).map((piece) => ({ index, function: { arguments: piece } })),
      ]);
      const deltas = [
        { role: 'assistant', [field]: reasoning },
        { content: text },
        ...fragments.map((each) => ({ tool_calls: [each] })),
      ];
      const finish_reason =
        stop === 'refusal' ? 'content_filter' : (stop ?? (calls.length > 0 ? 'tool_calls' : 'stop'));
      const { input, cached, output } = MOCK_USAGE;
      const usage = {
        prompt_tokens: input,
        completion_tokens: output,
        prompt_tokens_details: { cached_tokens: cached },
      };
      const events = [
        ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
        { choices: [{ index: 0, delta: {}, finish_reason }] },
        ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
      ];
      return splitBefore(events, calls.length > 0 ? 3 : 2);
    },
    failure(kind, said) {
      const message = kind === 'overflow' ? "This endpoint's maximum context length is 8192 tokens." : said;
      const headers = kind === 'quota' ? undefined : { 'retry-after': '0.01' };
      return { status: STATUSES[kind], headers, body: { error: { code: STATUSES[kind], message } } };
    },
  };
}
