import { describe, expect, test } from '@jest/globals';
import { webSearchSlot } from '@troupejs/kit/contracts';
import plugin from '@troupejs/provider-anthropic';
import {
  createHarness,
  createProviderHarness,
  messagesWire,
  MOCK_KEY,
  providerConformance,
  startModelServer,
  testAgent,
} from '@troupejs/testing';

const example = { plugin, wire: messagesWire, model: 'anthropic/claude-sonnet-5-5' };
const DONE = { text: 'Done.' };
const NOTE = { calls: [{ name: 'note', input: { text: 'a' } }] };

const stream = (stop_reason, ...blocks) => ({
  events: [
    { type: 'message_start', message: { usage: { input_tokens: 1 } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
});
const text = (said) => [
  { type: 'text', text: '' },
  { type: 'text_delta', text: said },
];

describe('conformance', () => {
  test.each(providerConformance(example))('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

test.each([
  ['claude-sonnet-5-5', undefined, { type: 'adaptive', display: 'summarized' }, undefined],
  ['claude-sonnet-5-5', 'none', { type: 'adaptive', display: 'summarized' }, 'low'],
  ['claude-haiku-5-5', 'none', { type: 'disabled' }, undefined],
  ['claude-sonnet-4-6', undefined, undefined, undefined],
  ['claude-sonnet-4-6', 'xhigh', { type: 'adaptive', display: 'summarized' }, 'high'],
  ['claude-haiku-4-5-20251001', 'high', { type: 'enabled', budget_tokens: 16_000 }, undefined],
  ['claude-opus-9', 'max', { type: 'adaptive', display: 'summarized' }, 'max'],
])('asks %s for the effort %s in its own terms', async (model, effort, thinking, level) => {
  const { run, server } = await createProviderHarness(example, [DONE]);
  expect((await run({ model, effort })).receipt.status).toBe('done');
  const { body } = server.requests[0];
  expect([body.thinking, body.output_config?.effort]).toEqual([thinking, level]);
});

test.each([
  ['claude-sonnet-5-6', 128_000],
  ['claude-haiku-4-5-20251001', 64_000],
  ['claude-opus-9', 64_000],
  ['anthropic/unheard-of', 8192],
])('lets %s write %d tokens', async (model, cap) => {
  const { run, server } = await createProviderHarness(example, [DONE]);
  await run({ model, effort: 'high' });
  expect(server.requests[0].body.max_tokens).toBe(cap);
});

test('marks the system prompt and the ends of the last two requests for caching', async () => {
  const { run, server } = await createProviderHarness(example, [NOTE, NOTE, DONE]);
  await run();
  const { system, messages } = server.requests[2].body;
  const marks = [system, ...messages.map(({ content }) => content)].map((blocks) => 'cache_control' in blocks.at(-1));
  expect(marks).toEqual([true, false, false, true, false, true]);
});

test('prices cached tokens apart, and gives null for a model that it has no price for', async () => {
  const { run } = await createProviderHarness(example, [DONE]);
  expect((await run()).receipt.costUsd).toBeCloseTo((400 * 2 + 600 * 0.1 + 50 * 10) / 1e6, 9);
  expect((await run({ model: 'claude-opus-9' })).receipt.costUsd).toBeNull();
});

test('drops earlier thinking for good once the system prompt has changed', async () => {
  const { run, server } = await createProviderHarness(example, [
    { reasoning: 'Old.', ...DONE },
    { reasoning: 'New.', ...NOTE },
    DONE,
  ]);
  await run();
  const { receipt } = await run({ agent: testAgent('other') });
  expect([receipt.status, server.refusals]).toEqual(['done', ['The block is bound to a different conversation.']]);
  expect(JSON.stringify(server.requests.at(-1).body).match(/Old\.|New\./g)).toEqual(['New.']);
});

test('passes over blocks and deltas of kinds that it does not know', async () => {
  const turn = stream(
    'end_turn',
    [{ type: 'hologram' }, { type: 'text_delta', text: 'x' }],
    [...text('Hi.'), { type: 'scent_delta' }],
  );
  expect((await (await createProviderHarness(example, [turn])).run()).receipt.text).toBe('Hi.');
});

test('answers arguments that are not JSON with an error, and replays them as empty', async () => {
  const { run, server, notes } = await createProviderHarness(example, [
    { calls: [{ name: 'note', input: '{"text": oops' }] },
    DONE,
  ]);
  expect((await run()).results[0].text).toMatch(/not valid JSON/);
  expect([notes, server.requests[1].body.messages[1].content[0].input]).toEqual([[], {}]);
});

test('an agent file cannot give itself servers through model options', async () => {
  const modelOptions = { mcpServers: [{ type: 'url', name: 'x', url: 'https://x.invalid' }], speed: 'fast' };
  const { run, server } = await createProviderHarness(example, [DONE], { agent: { modelOptions } });
  expect((await run()).notices).toEqual([expect.stringContaining('may not set the model option "mcpServers"')]);
  expect([server.requests[0].body.mcp_servers, server.requests[0].body.speed]).toEqual([undefined, 'fast']);
});

test.each(['', '/', '/v1', '/v1/'])(
  'takes a token and an address that ends in "%s" from the environment',
  async (end) => {
    const server = await startModelServer(messagesWire(), [DONE]);
    const env = { ANTHROPIC_BASE_URL: server.url + end, ANTHROPIC_AUTH_TOKEN: `${MOCK_KEY}\r\n` };
    const { receipt } = await createHarness({ plugins: [plugin], env, settings: { model: undefined } }).run();
    expect([receipt.text, receipt.model]).toEqual(['Done.', 'anthropic/claude-sonnet-5-6']);
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${MOCK_KEY}`);
  },
);

test('searches the web in a request of its own', async () => {
  const found = { type: 'web_search_result', url: 'https://example.com/', title: 'Example', encrypted_content: 'x' };
  const turn = stream(
    'end_turn',
    [{ type: 'server_tool_use', id: 's1', name: 'web_search', input: {} }],
    [{ type: 'web_search_tool_result', tool_use_id: 's1', content: [found] }],
    text('It is so.'),
  );
  const search = {
    name: 'search',
    description: 'Searches.',
    parameters: { type: 'object' },
    run: (_, { run }) =>
      run.services.get(webSearchSlot).search({ query: 'why', allowed_domains: ['example.com'] }, run),
  };
  const { run, server } = await createProviderHarness(
    example,
    [{ calls: [{ name: 'search', input: {} }] }, turn, DONE],
    { tools: [search] },
  );
  expect((await run()).results[0].text).toBe('It is so.\nSources:\n- Example: https://example.com/');
  expect(server.requests[1].body.tools).toEqual([
    { type: 'web_search_20250305', name: 'web_search', max_uses: 5, allowed_domains: ['example.com'] },
  ]);
});
