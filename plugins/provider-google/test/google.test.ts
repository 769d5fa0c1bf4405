import { describe, expect, test } from '@jest/globals';
import { webSearchSlot } from '@troupejs/kit/contracts';
import plugin from '@troupejs/provider-google';
import { createProviderHarness, geminiWire, providerConformance } from '@troupejs/testing';

const example = { plugin, wire: geminiWire, model: 'google/gemini-3.8-flash' };
const DONE = { text: 'Done.' };
const said = (text, finishReason, more = {}) => ({
  events: [{ candidates: [{ content: { parts: [{ text }] }, finishReason, ...more }] }],
});

describe('conformance', () => {
  test.each(providerConformance(example))('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

test.each([
  ['gemini-3.8-flash', 'none', { thinkingLevel: 'low', includeThoughts: true }],
  ['gemini-3.5-flash-lite', 'minimal', { thinkingLevel: 'minimal', includeThoughts: true }],
  ['gemini-4-hydrogen', 'max', { thinkingLevel: 'xhigh', includeThoughts: true }],
  ['gemini-2.5-pro', 'none', { thinkingBudget: 2048, includeThoughts: true }],
  ['gemini-2.5-flash', 'none', { thinkingBudget: 0, includeThoughts: false }],
])('asks %s for the effort %s in its own terms', async (model, effort, thinking) => {
  const { run, server } = await createProviderHarness(example, [DONE]);
  await run({ model, effort });
  expect(server.requests[0].body.generationConfig.thinkingConfig).toEqual(thinking);
});

test('joins continuations, up to a limit', async () => {
  const more = said('On and ', 'CONTINUATION', { continuationToken: 'next' });
  const { run, server } = await createProviderHarness(example, [more, said('on.', 'STOP'), more]);
  expect([(await run()).receipt.text, server.requests[1].body.continuationToken]).toEqual(['On and on.', 'next']);
  expect((await run()).receipt.reason).toMatch(/after 8 continuations/);
  expect(server.requests).toHaveLength(2 + 9);
});

test.each([
  [said('', 'STOP'), /empty reply.*Gave up/],
  [said('', 'MALFORMED_FUNCTION_CALL'), /MALFORMED_FUNCTION_CALL.*Gave up/],
  [said('Hm', 'LANGUAGE'), /stopped with LANGUAGE\. Try again, or choose another model\.$/],
  [{ events: [{ promptFeedback: { blockReason: 'SAFETY' } }] }, /declined/],
])('tells faults worth a retry from final ones: %#', async (turn, reason) => {
  const { run } = await createProviderHarness(example, [turn], { limits: { retries: 0 } });
  expect((await run()).receipt.reason).toMatch(reason);
});

test('searches the web in a request of its own', async () => {
  const found = said('It is so.', 'STOP', {
    groundingMetadata: { groundingChunks: [{ web: { uri: 'https://example.com/', title: 'Example' } }] },
  });
  const search = {
    name: 'search',
    description: 'Searches.',
    parameters: { type: 'object' },
    run: (_, { run }) => run.services.get(webSearchSlot).search({ query: 'why' }, run),
  };
  const { run, server } = await createProviderHarness(
    example,
    [{ calls: [{ name: 'search', input: {} }] }, found, DONE],
    { tools: [search] },
  );
  expect((await run()).results[0].text).toBe('It is so.\nSources:\n- Example: https://example.com/');
  expect(server.requests[1].body.tools).toEqual([{ googleSearch: {} }]);
});
