import { expect, test } from '@jest/globals';
import context from '@troupejs/context';
import { ModelError, slots } from '@troupejs/core';
import { standingFactsSlot } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { allowEverything, createHarness, testPlugin } from '@troupejs/testing';

/** A model with a real window, which calls a wordy tool `turns` times. The output of `skill` is never cleared. It counts four characters to a token. */
function smallModel({ window = 8_000, declared = true, turns = 30, name = 'skill' }) {
  const seen = { requests: [], overflows: 0, summaries: 0 };
  const provider = {
    name: 'small',
    describe: () => ({ contextWindow: declared ? window : undefined }),
    async *stream(request) {
      const input = Math.ceil(JSON.stringify([request.system, request.messages]).length / 4);
      if (input > window && ++seen.overflows) throw new ModelError('overflow', 'The prompt is too long.');
      const turn = request.purpose ? 0 : seen.requests.push(request);
      const content = request.purpose
        ? [{ type: 'text', text: `Notes ${++seen.summaries}.` }]
        : turn > turns
          ? [{ type: 'text', text: 'Done.' }]
          : [
              { type: 'reasoning', text: '', opaque: { small: 'signed' } },
              { type: 'tool-call', id: `c${turn}`, name, input: {} },
            ];
      yield { type: 'finish', reply: { content, stop: 'end', usage: { input, output: 10, cached: 0 }, costUsd: 0 } };
    },
  };
  const wordy = {
    name,
    description: '',
    parameters: {},
    can: [],
    run: (_, { callId }) => `${'word '.repeat(500)}end of ${callId}`,
  };
  const plugin = testPlugin('small', (host) => {
    host.add(slots.provider, () => provider);
    host.add(slots.tool, () => wordy);
  });
  return {
    seen,
    ...createHarness({ plugins: [context, allowEverything, plugin], settings: { model: 'small/model' } }),
  };
}

test('a long run is summarised before the window fills, and the history keeps everything', async () => {
  const { seen, run, conversation } = smallModel({});
  const { receipt } = await run({ prompt: 'Never touch main.' });
  expect([receipt.status, seen.overflows]).toEqual(['done', 0]);
  expect(conversation.messages.filter(({ role }) => role === 'tool')).toHaveLength(30);

  const restarts = seen.requests.filter(({ messages }) => messages.length === 1).slice(1);
  expect(restarts.length).toBeGreaterThan(1);
  for (const { messages } of restarts)
    expect(textOf(messages[0])).toMatch(/Notes \d+\..*end of c\d+.*Never touch main\./s);
  for (const { messages } of seen.requests) expect(messages.map(({ role }) => role[0]).join('')).toMatch(/^u(at)*$/);
});

test('with an unknown window, an overflow leads to a summary and one more try', async () => {
  const { seen, run } = smallModel({ declared: false, turns: 15 });
  expect([(await run()).receipt.status, seen.overflows]).toEqual(['done', 1]);
});

test('a first message that does not fit fails with the cause', async () => {
  const { seen, run } = smallModel({});
  const { receipt } = await run({ prompt: 'word '.repeat(10_000) });
  expect([receipt.status, receipt.reason, seen.overflows]).toEqual(['failed', 'The prompt is too long.', 1]);
});

test('the user can ask for a summary', async () => {
  const { seen, run } = smallModel({ turns: 1 });
  await expect(run({ compact: true })).rejects.toThrow('nothing to summarise');
  await run();
  expect((await run({ prompt: '', compact: true })).receipt.status).toBe('done');
  await run({ prompt: 'Next.' });
  expect(seen.requests.at(-1).messages.map(textOf)).toEqual([expect.stringContaining('Notes 1.'), 'Next.']);
});

test.each([
  [['length', 'end'], []],
  [['length', 'length'], [expect.stringContaining('summary was cut off')]],
])('a summary that stops for %j keeps the standing facts, and is known for what it is', async (stops, warnings) => {
  const provider = {
    name: 'terse',
    async *stream({ purpose }) {
      const reply = { content: [{ type: 'text', text: 'Words.' }], stop: purpose ? stops.shift() : 'end' };
      yield { type: 'finish', reply: { ...reply, usage: { input: 1, output: 1, cached: 0 }, costUsd: 0 } };
    },
  };
  const plugin = testPlugin('terse', (host) => {
    host.add(slots.provider, () => provider);
    host.add(standingFactsSlot, () => () => 'Job 1 still runs.');
  });
  const { run, conversation } = createHarness({ plugins: [context, plugin], settings: { model: 'terse/model' } });
  await run();
  const { notices } = await run({ compact: true, prompt: '' });
  const summary = textOf(conversation.messages.at(-1));
  expect([notices.slice(1), summary.includes('incomplete')]).toEqual([warnings, warnings.length > 0]);
  expect(summary).toContain('Job 1 still runs.');
});

test('old output is cleared first, with the reasoning that was signed over it, and the prefix then holds', async () => {
  const { seen, run, conversation } = smallModel({ name: 'wordy', turns: 14 });
  const { receipt, notices } = await run({ prompt: 'Never touch main.' });
  expect([receipt.status, seen.summaries, notices]).toEqual(['done', 0, ['Cleared old tool output to make room.']]);
  const first = seen.requests.findIndex(({ messages }) => JSON.stringify(messages).includes('was cleared'));
  const { messages } = seen.requests[first];
  expect(messages.map(textOf).at(-1)).toContain(`end of c${first}`);
  expect(JSON.stringify(messages.slice(2))).not.toMatch(/signed|end of c1"/);
  expect(seen.requests.at(-1).messages.slice(0, messages.length)).toEqual(messages);
  expect(JSON.stringify(conversation.messages)).toContain('end of c1"');
});
