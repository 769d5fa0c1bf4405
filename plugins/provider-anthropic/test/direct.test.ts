import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { exchanges, play } from '#test/conversations';
import { holds, PROPERTY_TIMEOUT } from '#test/property';
import plugin from '@troupejs/provider-anthropic';
import { createProviderHarness, messagesWire } from '@troupejs/testing';

const settings = fc.record({
  model: fc.constantFrom('claude-sonnet-5-5', 'claude-haiku-4-5', 'claude-sonnet-4-6'),
  effort: fc.constantFrom(undefined, 'high'),
  cache: fc.boolean(),
});

test(
  'a conversation is the same on the wire and in the history, with the SDK and without it',
  () =>
    holds(
      fc.asyncProperty(exchanges, settings, async (played, { model, effort, cache }) => {
        const example = { plugin, wire: messagesWire, model: `anthropic/${model}` };
        const options = { effort, provider: { options: { cache } } };
        const direct = await play(example, played, options);
        // This option changes nothing, but only the SDK reads options.
        const throughSdk = await play(example, played, {
          ...options,
          agent: { modelOptions: { sendReasoning: true } },
        });
        expect([direct.usedSdk, throughSdk.usedSdk]).toEqual([[false], [true]]);
        expect(direct.seen).toEqual(throughSdk.seen);
      }),
      12,
    ),
  PROPERTY_TIMEOUT,
);

test.each([
  ['a count that is not a number', { type: 'message_start', message: { usage: { input_tokens: '7' } } }],
  ['text that is not text', { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 7 } }],
  ['a call without a name', { type: 'content_block_start', index: 0, content_block: { type: 'tool_use', id: 'a' } }],
])('an event with %s fails the attempt, and names the field', async (_, event) => {
  const example = { plugin, wire: messagesWire, model: 'anthropic/claude-sonnet-5-5' };
  const { run } = await createProviderHarness(example, [{ events: [event] }, { text: 'Done.' }]);
  const { receipt, events } = await run();
  expect(events.find(({ type }) => type === 'retry').reason).toMatch(/"(input_tokens|text|name)" is not/);
  expect(receipt.text).toBe('Done.');
});

const SONNET = { plugin, wire: messagesWire, model: 'anthropic/claude-sonnet-5-5' };
const START = { type: 'message_start', message: { usage: { input_tokens: 1 } } };
const END = [{ type: 'message_delta', delta: { stop_reason: 'tool_use' } }, { type: 'message_stop' }];
const opened = (index, content_block) => ({ type: 'content_block_start', index, content_block });
const closed = (index) => ({ type: 'content_block_stop', index });
const NOTE = opened(0, { type: 'tool_use', id: 'n', name: 'note', input: { text: 'a' } });

test.each([
  ['a block that is never closed', [NOTE, ...END]],
  [
    'arguments both whole and in pieces',
    [
      NOTE,
      { type: 'content_block_delta', index: 0, delta: { type: 'input_json_delta', partial_json: '{"text":"a"}' } },
      closed(0),
      ...END,
    ],
  ],
  [
    'its usage after the reason to stop',
    [NOTE, closed(0), END[0], { type: 'message_delta', delta: {}, usage: {} }, END[1]],
  ],
])("a gateway's call with %s runs", async (_, events) => {
  const { run, notes } = await createProviderHarness(SONNET, [{ events: [START, ...events] }, { text: 'Done.' }]);
  await run();
  expect(notes).toEqual([{ text: 'a' }]);
});

test('text and signed thinking that come whole are kept', async () => {
  const blocks = [
    { type: 'thinking', thinking: 'Hm.', signature: 'signed' },
    { type: 'text', text: 'Hi.' },
  ];
  const events = [START, ...blocks.flatMap((block, index) => [opened(index, block), closed(index)]), ...END];
  const { run, conversation } = await createProviderHarness(SONNET, [{ events }]);
  expect((await run()).receipt.text).toBe('Hi.');
  expect(JSON.stringify(conversation.messages.at(-1))).toMatch(/"Hm\.".*"signature":"signed"/);
});

test.each([
  [{ error: { message: 'Your credit balance is too low', code: '400' } }, /out of quota/],
  [{ type: 'error', message: 'Your credit balance is too low' }, /out of quota/],
  [{ type: 'error', error: { type: 'permission_error', message: 'Not yours' } }, /Not yours.*Check the key/],
])('the error %j in a stream is understood, and not retried', async (event, reason) => {
  const { run, server } = await createProviderHarness(SONNET, [{ events: [event] }]);
  expect((await run()).receipt.reason).toMatch(reason);
  expect(server.requests).toHaveLength(1);
});

test('pieces that arrive in a rush are joined, and the reply is the same', async () => {
  const pieces = Array.from({ length: 200 }, (_, index) => `${index} `);
  const block = (index, content_block, deltas) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  const thoughts = pieces.map((thinking) => ({ type: 'thinking_delta', thinking }));
  const stream = [
    { type: 'message_start', message: { usage: { input_tokens: 1 } } },
    ...block(0, { type: 'thinking' }, [...thoughts, { type: 'signature_delta', signature: 'signed' }]),
    ...block(
      1,
      { type: 'text' },
      pieces.map((text) => ({ type: 'text_delta', text })),
    ),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ];
  const example = { plugin, wire: messagesWire, model: 'anthropic/claude-sonnet-5-5' };
  const { run, conversation } = await createProviderHarness(example, [{ events: stream }]);
  const shown = (await run()).events.filter(({ type, kind }) => type === 'delta' && kind === 'text');
  const text = pieces.join('');
  expect([shown.length < 50, shown.map((event) => event.text).join('')]).toEqual([true, text]);
  expect(conversation.messages.at(-1).content).toEqual([
    { type: 'reasoning', text, opaque: { anthropic: { anthropic: { signature: 'signed' } } } },
    { type: 'text', text },
  ]);
});
