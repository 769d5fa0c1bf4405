import { createHash } from 'node:crypto';
import {
  checkAnswered,
  checkImages,
  checkTools,
  halves,
  MOCK_USAGE,
  refuseUnless,
  splitBefore,
  type Wire,
} from './wire.ts';

interface Block {
  readonly type: string;
  readonly text?: string;
  readonly thinking?: string;
  readonly signature?: string;
  readonly id?: string;
  readonly tool_use_id?: string;
  readonly content?: string | readonly Block[];
}

interface Body {
  readonly model: string;
  readonly max_tokens?: number;
  readonly system?: unknown;
  readonly tools?: readonly { readonly name: string; readonly type?: string; readonly input_schema?: object }[];
  readonly messages: readonly { readonly role: string; readonly content: readonly Block[] }[];
  readonly thinking?: { readonly type: string; readonly budget_tokens?: number };
  readonly output_config?: { readonly effort?: string };
}

const FAILURES = {
  invalid: [400, 'invalid_request_error'],
  'bad-key': [401, 'authentication_error'],
  'unknown-model': [404, 'not_found_error'],
  'rate-limit': [429, 'rate_limit_error'],
  overloaded: [529, 'overloaded_error'],
  quota: [429, 'rate_limit_error'],
  overflow: [400, 'invalid_request_error'],
} as const;

/** Anthropic Messages. */
export function messagesWire(): Wire<Body> {
  const signatures = new Map<unknown, string>();
  let serial = 0;
  return {
    basePath: '',
    path: /^\/v1\/messages$/,
    keyOf: (headers) => headers.authorization?.replace('Bearer ', '') ?? headers['x-api-key'],
    check({ headers, body }) {
      refuseUnless(headers['anthropic-version'], 'anthropic-version is required.');
      checkImages(body);
      refuseUnless(
        JSON.stringify(body).split('"cache_control":').length <= 5,
        'At most 4 blocks may have cache_control.',
      );
      checkSettings(body);
      checkTools(
        (body.tools ?? []).filter(({ type }) => !type).map(({ name, input_schema: schema }) => ({ name, schema })),
      );
      checkMessages(body, signatures);
    },
    stream({ reasoning, text, calls = [], stop }, { body }) {
      const signature = `signature-${++serial}`;
      signatures.set(signature, `${prefixOf(body, body.messages.length)} ${reasoning}`);
      const blocks: object[][] = calls.map((call, index) => [
        { type: 'tool_use', id: `toolu_${serial}_${index}`, name: call.name, input: {} },
        ...halves(call).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ]);
      if (text !== undefined)
        blocks.unshift([
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ]);
      if (reasoning !== undefined) {
        blocks.unshift([
          { type: 'thinking', thinking: '' },
          { type: 'thinking_delta', thinking: reasoning },
          { type: 'signature_delta', signature },
        ]);
      }
      const { input, cached, output } = MOCK_USAGE;
      const stop_reason = stop === 'length' ? 'max_tokens' : (stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn'));
      const events = [
        {
          type: 'message_start',
          message: { usage: { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 } },
        },
        { type: 'ping' },
        ...blocks.flatMap(([content_block, ...deltas], index) => [
          { type: 'content_block_start', index, content_block },
          ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
          { type: 'content_block_stop', index },
        ]),
        { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: output } },
        { type: 'message_stop' },
      ];
      return splitBefore(events, calls.length > 0 ? 4 : 1);
    },
    failure(kind, said) {
      const [status, type] = FAILURES[kind];
      const message = kind === 'overflow' ? 'prompt is too long: 210000 tokens > 200000 maximum' : said;
      const details = kind === 'quota' ? { error_code: 'enforced_spend_limit_reached' } : undefined;
      return {
        status,
        headers: { 'retry-after-ms': '10' },
        body: { type: 'error', error: { type, message, details } },
      };
    },
  };
}

function checkSettings(body: Body): void {
  const { model, max_tokens: cap = 0, thinking, output_config: config } = body;
  const takesBudget = /-4-5/.test(model);
  refuseUnless(cap > 0, 'max_tokens is required.');
  refuseUnless(
    /-4-[56]/.test(model) || !('temperature' in body || 'top_p' in body),
    'This model takes no sampling settings.',
  );
  refuseUnless(
    thinking?.type !== (takesBudget ? 'adaptive' : 'enabled'),
    `thinking.type ${thinking?.type} is not supported.`,
  );
  refuseUnless(thinking?.type !== 'disabled' || !/(opus|sonnet)-5-|fable/.test(model), 'Thinking cannot be disabled.');
  refuseUnless(config?.effort !== 'xhigh' || !/-4-6/.test(model), 'This model does not take that effort.');
  const budget = thinking?.budget_tokens;
  refuseUnless(budget === undefined || (budget >= 1024 && budget < cap), 'budget_tokens is out of range.');
}

function checkMessages(body: Body, signatures: ReadonlyMap<unknown, string>): void {
  refuseUnless(body.messages.at(-1)?.role === 'user', 'The conversation must end with a user message.');
  let calls: unknown[] = [];
  for (const [index, { content }] of body.messages.entries()) {
    refuseUnless(content.length > 0, 'A message must not be empty.');
    checkAnswered(
      calls,
      content.slice(0, calls.length).map((block) => block.tool_use_id),
    );
    refuseUnless(!content.slice(calls.length).some((block) => block.tool_use_id), 'A result has no call.');
    calls = content.flatMap((block) => (block.type === 'tool_use' ? block.id : []));
    for (const { type, text, thinking, signature, id = 'id', content: result } of content) {
      refuseUnless(type !== 'text' || text?.trim(), 'Text blocks must not be blank.');
      refuseUnless(type !== 'tool_result' || result?.length, 'A result must not be empty.');
      refuseUnless(/^[\w-]{1,64}$/.test(id), `Invalid id: ${id}`);
      if (type !== 'thinking') continue;
      refuseUnless(signatures.get(signature)?.slice(65) === thinking, 'Invalid `signature` in `thinking` block');
      refuseUnless(
        signatures.get(signature)?.startsWith(prefixOf(body, index)),
        'The block is bound to a different conversation.',
      );
    }
  }
}

/** A thinking block is bound to everything before it, apart from cache marks. */
function prefixOf({ system, tools, messages }: Body, length: number): string {
  const text = JSON.stringify([system, tools, messages.slice(0, length)], (key, value: unknown) =>
    key === 'cache_control' ? undefined : value,
  );
  return createHash('sha256').update(text).digest('hex');
}
