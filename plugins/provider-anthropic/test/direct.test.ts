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
