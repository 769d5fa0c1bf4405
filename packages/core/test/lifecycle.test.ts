import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { createRuntime, defineSlot, phases, slots } from '@troupejs/core';
import { userMessage } from '@troupejs/kit/text';
import { allowEverything, call, createHarness, testAgent, testPlugin } from '@troupejs/testing';

const layer = (hooks, name = 'layer') =>
  testPlugin(name, (host) => host.add(slots.middleware, () => ({ name, ...hooks })));
const stamping = (log: string[], name = 'stamping') =>
  testPlugin(name, (host) =>
    host.add(slots.tool, () => ({
      name: 'stamp',
      description: 'Stamps.',
      parameters: { type: 'object' },
      can: ['write'],
      run: ({ mark }) => (log.push(mark), 'Stamped.'),
    })),
  );
const fail = (message: string) => () => {
  throw new Error(message);
};
const types = (events) => events.map(({ type }) => type).filter((type) => type.startsWith('run-'));

describe('code of others that throws', () => {
  test('a call whose start could not be recorded does not run', async () => {
    const log = [];
    const fullDisk = layer({
      event: (event) => event.type === 'tool-start' && event.call.input.mark === 'b' && fail('No space.')(),
    });
    const script = [call('stamp', { mark: 'a' }), call('stamp', { mark: 'b' }), 'Done.'];
    const { receipt } = await createHarness({ plugins: [allowEverything, stamping(log), fullDisk], script }).run();
    expect([receipt.status, receipt.reason, log]).toEqual(['failed', 'No space.', ['a']]);
  });

  test.each(['run-start', 'tool-end', 'run-end'])(
    'a reader that throws at %s leaves a receipt and a whole history',
    async (type) => {
      const harness = createHarness({ plugins: [allowEverything, stamping([])], script: [call('stamp'), 'Done.'] });
      const { receipt } = await harness.run({ onEvent: (event) => event.type === type && fail('Broke.')() });
      expect([receipt.status, harness.conversation.messages.map(({ role }) => role)]).toEqual([
        'done',
        ['user', 'assistant', 'tool', 'assistant'],
      ]);
    },
  );

  test('a finish hook that throws is a warning, and skips no other', async () => {
    const finished = [];
    const plugins = [layer({ finish: fail('Broke.') }, 'broken'), layer({ finish: () => void finished.push('other') })];
    const { events, notices } = await createHarness({ plugins }).run();
    expect([finished, types(events), notices]).toEqual([
      ['other'],
      ['run-start', 'run-end'],
      [expect.stringContaining('Broke.')],
    ]);
  });

  test('closing waits for every clean-up, and then throws', async () => {
    const conversation = createHarness({ plugins: [] }).runtime.open();
    const done = [];
    for (const release of [
      () => tick().then(() => done.push(1)),
      fail('Broke.'),
      () => tick().then(() => done.push(2)),
    ])
      conversation.onClose(release);
    await expect(conversation.close()).rejects.toThrow('Broke.');
    expect(done).toHaveLength(2);
  });
});

describe('a run', () => {
  test('that middleware answers has both its events', async () => {
    const { events } = await createHarness({
      plugins: [layer({ run: async (run) => run.receipt({ status: 'done' }) })],
    }).run();
    expect(types(events)).toEqual(['run-start', 'run-end']);
  });

  test('counts its turns and its time, and dates its events', async () => {
    const before = Date.now();
    const { receipt, events } = await createHarness({
      plugins: [allowEverything, stamping([])],
      script: [call('stamp'), 'Done.'],
    }).run();
    expect(receipt.turns).toBe(2);
    expect(receipt.durationMs).toBeLessThanOrEqual(Date.now() - before + 1);
    expect(events.filter(({ time }) => !(Date.parse(time) >= before))).toEqual([]);
  });

  test('of an inline agent is followed by another of the same, and not of its namesake', async () => {
    const harness = createHarness({ plugins: [], script: ['One.', 'Two.'] });
    await harness.run({ agent: testAgent('agent', { prompt: 'Inline.' }) });
    await harness.run();
    expect(harness.requests.map(({ system }) => system)).toEqual(['Inline.', 'Inline.']);
  });

  test('does not start with two tools of one name', async () => {
    const harness = createHarness({ plugins: [stamping([], 'one'), stamping([], 'two')] });
    const outcome = await harness.run().then(({ receipt }) => receipt.reason, String);
    expect([outcome, harness.requests]).toEqual([expect.stringContaining('stamp'), []]);
  });

  test('finds an agent however its accent is spelt', async () => {
    const catalog = await createHarness({ plugins: [], agents: [testAgent('e\u0301dit')] }).runtime.agents.load();
    expect(catalog.find('\u00e9dit').name).toBe('e\u0301dit');
  });
});

describe('what the core offers plugins', () => {
  const refusing = testPlugin('refusing', (host) =>
    host.add(slots.gate, () => ({
      name: 'refusing',
      check: ({ input }) => (input.mark === 'bad' ? { decision: 'deny', reason: 'No.' } : undefined),
    })),
  );

  test('judge runs nothing, and invoke passes the checkpoint', async () => {
    const [log, found] = [[], []];
    const system = async (prompt, run) => {
      for (const mark of ['good', 'bad']) {
        found.push((await run.judge({ tool: run.tools[0], input: { mark }, effects: [] })).decision);
        found.push((await run.invoke('stamp', { mark }, { by: 'agent' })).denial?.by);
      }
      return prompt;
    };
    await createHarness({ plugins: [allowEverything, refusing, stamping(log), layer({ system })] }).run();
    expect([found, log]).toEqual([['allow', undefined, 'deny', 'policy'], ['good']]);
  });

  test('a posted message joins after the results of the calls', async () => {
    const perform = (_, run, next) => (run.post(userMessage('Meanwhile.')), next());
    const harness = createHarness({
      plugins: [allowEverything, stamping([]), layer({ perform })],
      script: [call('stamp'), 'Done.'],
    });
    await harness.run();
    expect(harness.requests[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'user']);
  });

  test("state is one conversation's own, and no part of the slot of that name", () => {
    const { runtime, conversation } = createHarness({ plugins: [] });
    conversation.state(defineSlot('notes'), () => []).push('kept');
    const found = [conversation, conversation.open(), runtime.open()].map((each) =>
      each.state(defineSlot('notes'), () => []),
    );
    expect([found, conversation.services.all(defineSlot('notes'))]).toEqual([[['kept'], [], []], []]);
  });

  test('layers run by phase, whatever the order of loading', async () => {
    const seen = [];
    const names = Object.keys(phases);
    const plugins = names
      .toReversed()
      .map((name) => layer({ order: phases[name], run: (_, next) => (seen.push(name), next()) }, name));
    await createHarness({ plugins }).run();
    expect(seen).toEqual(names);
  });

  test('a plugin that two others bring is set up once, and not at all when it is switched off', () => {
    let count = 0;
    const brought = testPlugin('brought', () => {
      count++;
    });
    const bringers = ['a', 'b'].map((name) => ({ ...testPlugin(name, () => undefined), brings: [brought] }));
    const { environment } = createHarness({ plugins: bringers }).runtime;
    createRuntime(environment, [...bringers, [brought, false]]);
    expect(count).toBe(1);
  });
});
