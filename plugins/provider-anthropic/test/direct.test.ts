import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { holds, PROPERTY_TIMEOUT } from '#test/property';
import plugin from '@troupejs/provider-anthropic';
import { createProviderHarness, messagesWire } from '@troupejs/testing';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const image = { type: 'image', mediaType: 'image/png', data: PIXEL };
const tool = (name, run) => ({ name, description: name, parameters: { type: 'object' }, can: [], run });
const tools = [tool('look', () => ({ content: [image] })), tool('fail', () => Promise.reject(new Error('No.')))];

const words = fc.constantFrom('Plain.', ' padded ', 'é "quoted" \\ 🙂\n');
const call = fc.record({ name: fc.constantFrom('note', 'look', 'fail'), input: fc.record({ text: words }) });
const calls = fc.array(call, { minLength: 1, maxLength: 3 });
const answer = fc.record({ reasoning: words, text: words }, { requiredKeys: ['text'] });
const step = fc.record({ reasoning: words, text: words, calls }, { requiredKeys: ['calls'] });
const exchange = fc.record({
  prompt: fc.oneof(words, fc.constant([{ type: 'text', text: 'See:' }, image])),
  steps: fc.array(step, { maxLength: 3 }),
  answer,
});
const conversation = fc.record({
  model: fc.constantFrom('claude-sonnet-5-5', 'claude-haiku-4-5', 'claude-sonnet-4-6'),
  effort: fc.constantFrom(undefined, 'high'),
  cache: fc.boolean(),
  exchanges: fc.array(exchange, { minLength: 1, maxLength: 3 }),
});

async function play({ model, effort, cache, exchanges }, modelOptions) {
  const turns = exchanges.flatMap((each) => [...each.steps, each.answer]);
  const example = { plugin, wire: messagesWire, model: `anthropic/${model}` };
  const harness = await createProviderHarness(example, turns, {
    tools,
    agent: { modelOptions },
    provider: { options: { cache } },
  });
  const receipts = [];
  for (const { prompt } of exchanges) {
    const { status, text, usage, costUsd } = (await harness.run({ prompt, effort })).receipt;
    receipts.push({ status, text, usage, costUsd });
  }
  const { requests, refusals } = harness.server;
  return {
    agents: [...new Set(requests.map(({ headers }) => /ai-sdk/.test(headers['user-agent'])))],
    seen: { receipts, refusals, bodies: requests.map(({ body }) => body), history: harness.conversation.messages },
  };
}

test(
  'a conversation is the same on the wire and in the history, with the SDK and without it',
  () =>
    holds(
      fc.asyncProperty(conversation, async (each) => {
        // This option changes nothing, but only the SDK reads options.
        const [direct, throughSdk] = [await play(each, undefined), await play(each, { sendReasoning: true })];
        expect([direct.agents, throughSdk.agents]).toEqual([[false], [true]]);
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
