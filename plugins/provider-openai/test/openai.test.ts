import { describe, expect, test } from '@jest/globals';
import { webSearchSlot } from '@troupejs/kit/contracts';
import plugin from '@troupejs/provider-openai';
import { createProviderHarness, providerConformance, responsesWire } from '@troupejs/testing';

const example = { plugin, wire: responsesWire, model: 'openai/gpt-6.1-sol' };
const DONE = { text: 'Done.' };
const NOTE = { calls: [{ name: 'note', input: { text: 'a' } }] };
const refusal = (message) => ({ status: 400, body: { error: { message, type: 'invalid_request_error' } } });

describe('conformance', () => {
  test.each(providerConformance(example))('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

test.each([
  ['gpt-6-astra', 'none', { effort: 'low', summary: 'auto' }],
  ['gpt-6-luna', 'none', { effort: 'none' }],
  ['gpt-5.2', 'max', { effort: 'xhigh', summary: 'auto' }],
  ['gpt-5.1', 'xhigh', { effort: 'high', summary: 'auto' }],
  ['gpt-5', undefined, { summary: 'auto' }],
  ['gpt-4.1', 'high', undefined],
])('asks %s for the effort %s in its own terms', async (model, effort, reasoning) => {
  const { run, server } = await createProviderHarness(example, [DONE]);
  expect((await run({ model, effort })).receipt.model).toBe(`openai/${model}`);
  expect(server.requests[0].body.reasoning).toEqual(reasoning);
});

test('sends instructions, one cache key for the conversation, and whole reasoning items', async () => {
  const { run, server, conversation } = await createProviderHarness(example, [{ reasoning: 'Hm.', ...NOTE }, DONE], {
    env: { OPENAI_ORG_ID: 'org-1' },
  });
  await run();
  const { body, headers } = server.requests[1];
  expect([body.instructions, body.prompt_cache_key, headers['openai-organization']]).toEqual([
    'You are agent.',
    conversation.id,
    'org-1',
  ]);
  expect(body.input[1]).toEqual({
    type: 'reasoning',
    id: 'rs_1',
    encrypted_content: 'sealed-rs_1',
    summary: [{ type: 'summary_text', text: 'Hm.' }],
  });
});

test('does without summaries for an organisation that may not have them', async () => {
  const { run, server } = await createProviderHarness(example, [
    refusal('Your organization must be verified to generate reasoning summaries.'),
    NOTE,
    DONE,
  ]);
  expect((await run()).receipt.status).toBe('done');
  expect(server.requests.map(({ body }) => body.reasoning?.summary)).toEqual(['auto', undefined, undefined]);
});

test('drops reasoning that the service cannot read, with the ids that depend on it', async () => {
  const { run, server } = await createProviderHarness(example, [
    { reasoning: 'Hm.', ...NOTE },
    refusal('The encrypted content could not be verified.'),
    DONE,
  ]);
  expect([(await run()).receipt.status, server.refusals]).toEqual(['done', []]);
  expect(JSON.stringify(server.requests[2].body.input)).not.toMatch(/rs_1|fc_1/);
});

test('searches the web in a request of its own', async () => {
  const search = {
    name: 'search',
    description: 'Searches.',
    parameters: { type: 'object' },
    run: (_, { run }) =>
      run.services.get(webSearchSlot).search({ query: 'why', allowed_domains: ['example.com'] }, run),
  };
  const { run, server } = await createProviderHarness(
    example,
    [{ calls: [{ name: 'search', input: {} }] }, { text: 'It is so.' }, DONE],
    { tools: [search] },
  );
  expect((await run()).results[0].text).toBe('It is so.');
  expect(server.requests[1].body.tools).toEqual([
    { type: 'web_search', filters: { allowed_domains: ['example.com'] } },
  ]);
});
