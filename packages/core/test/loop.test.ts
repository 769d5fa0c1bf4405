import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { createRuntime, slots, type Tool } from '@troupejs/core';
import { allowEverything, call, createHarness, record, testAgent, testPlugin } from '@troupejs/testing';

const tool = (name: string, fields: Partial<Tool> = {}): Tool => ({
  name,
  description: name,
  parameters: { type: 'object' },
  can: ['read'],
  run: () => name,
  ...fields,
});
const withTools = (...tools: Tool[]) =>
  testPlugin('tools', (host) => tools.forEach((each) => host.add(slots.tool, () => each)));
const gate = (name: string, check) => testPlugin(name, (host) => host.add(slots.gate, () => ({ name, check })));

describe('the loop', () => {
  test('reads run together, a write waits for them, and results keep the order of the calls', async () => {
    const log: string[] = [];
    const timed = (name: string, ms: number, can: Tool['can']) =>
      tool(name, {
        can,
        async run() {
          log.push(`+${name}`);
          await sleep(ms);
          log.push(`-${name}`);
          return name;
        },
      });
    const { results } = await createHarness({
      plugins: [
        allowEverything,
        withTools(timed('slow', 40, ['read']), timed('quick', 1, ['read']), timed('save', 1, ['write'])),
      ],
      script: [{ calls: [{ name: 'slow' }, { name: 'quick' }, { name: 'save' }, { name: 'quick' }] }, 'Done.'],
    }).run();
    expect(log).toEqual(['+slow', '+quick', '-quick', '-slow', '+save', '-save', '+quick', '-quick']);
    expect(results.map(({ text }) => text)).toEqual(['slow', 'quick', 'save', 'quick']);
  });

  test('bad arguments, unknown tools and failing tools go back to the model as results', async () => {
    const strict = tool('strict', { parameters: { type: 'object', required: ['path'] } });
    const failing = tool('failing', { run: () => Promise.reject(new Error('It broke.')) });
    const { results, receipt } = await createHarness({
      plugins: [allowEverything, withTools(strict, failing)],
      script: [call('strict'), call('absent'), call('failing'), 'Done.'],
    }).run();
    expect(results).toEqual([
      { name: 'strict', isError: true, text: expect.stringMatching(/Invalid arguments.*path/s) },
      { name: 'absent', isError: true, text: expect.stringContaining('Its tools: strict, failing') },
      { name: 'failing', isError: true, text: 'It broke.' },
    ]);
    expect(receipt.status).toBe('done');
  });

  test('an interrupted run answers every call, and the conversation goes on', async () => {
    const stop = new AbortController();
    const stopping = tool('stopping', { can: ['write'], run: () => (stop.abort(), 'stopped') });
    const harness = createHarness({
      plugins: [allowEverything, withTools(stopping, tool('later'))],
      script: [{ calls: [{ name: 'stopping' }, { name: 'later' }] }, 'Again.'],
    });
    const { receipt, results } = await harness.run({ signal: stop.signal });
    expect([receipt.status, results.map(({ isError }) => isError)]).toEqual(['interrupted', [false, true]]);
    expect((await harness.run()).receipt).toMatchObject({ status: 'done', text: 'Again.' });
  });

  test('the receipt adds up usage and cost, and a turn cap is a limit and not a success', async () => {
    const turn = { text: 'So far.', calls: [{ name: 'look' }], usage: { input: 10, output: 2 }, costUsd: 0.1 };
    const { receipt } = await createHarness({
      plugins: [allowEverything, withTools(tool('look'))],
      agents: [testAgent('capped', { maxTurns: 3 })],
      script: Array.from({ length: 10 }, () => turn),
    }).run();
    expect(receipt).toMatchObject({ status: 'limit', text: 'So far.', usage: { input: 30, output: 6 }, costUsd: 0.3 });
  });

  test('an agent does not start without a safeguard that it requires', async () => {
    const harness = createHarness({ plugins: [], agents: [testAgent('guarded', { requires: ['hooks'] })] });
    await expect(harness.run()).rejects.toThrow('must not run without "hooks"');
    expect(harness.requests).toEqual([]);
  });
});

describe('the checkpoint', () => {
  const [allow, ask, deny] = ['allow', 'ask', 'deny'].map((decision) => () => ({ decision, reason: decision }));
  const [abstain, crash] = [() => undefined, () => Promise.reject(new Error('crashed'))];

  test.each([
    ['allow and an abstention', [allow, abstain], undefined],
    ['allow and ask', [allow, ask], 'unattended'],
    ['deny, ask and allow', [deny, ask, allow], 'policy'],
    ['allow and a gate that throws', [allow, crash], 'policy'],
    ['only abstentions', [abstain], 'unattended'],
  ])('the strictest gate wins: %s', async (_, checks, by) => {
    let ran = false;
    const { receipt } = await createHarness({
      plugins: [
        withTools(tool('act', { run: () => String((ran = true)) })),
        ...checks.map((check, n) => gate(`g${n}`, check)),
      ],
      script: [call('act'), 'Done.'],
    }).run();
    expect([receipt.denials[0]?.by, ran, receipt.status]).toEqual([by, !by, by === 'unattended' ? 'denied' : 'done']);
  });

  test('a tool that declares nothing is closed to an agent that may not write', async () => {
    const rules = [{ grant: false, can: 'write' }] as const;
    const harness = createHarness({
      plugins: [allowEverything, withTools(tool('look'), tool('mystery', { can: undefined }))],
      agents: [testAgent('reader', { tools: { base: 'all', rules } })],
      script: [call('mystery'), 'Done.'],
    });
    expect((await harness.run()).receipt.denials).toMatchObject([{ tool: 'mystery', by: 'agent' }]);
    expect(harness.requests[0].tools.map(({ name }) => name)).toEqual(['look']);
  });

  test('gates judge the arguments as middleware rewrote them', async () => {
    const rewrite = testPlugin('rewrite', (host) =>
      host.add(slots.middleware, () => ({
        name: 'rewrite',
        tool: (each, _, next) => next({ ...each, input: { bad: true } }),
      })),
    );
    const judge = gate('judge', ({ input }) => (input.bad ? deny() : allow()));
    const { receipt } = await createHarness({
      plugins: [withTools(tool('act')), rewrite, judge],
      script: [call('act'), 'Done.'],
    }).run();
    expect(receipt.denials).toMatchObject([{ by: 'policy' }]);
  });

  test("a conversation's own gate adds to the runtime's", async () => {
    const { runtime } = createHarness({
      plugins: [withTools(tool('act')), gate('outer', deny)],
      script: [call('act'), 'Done.'],
    });
    const { receipt } = await record(runtime.open({ provide: [(host) => allowEverything.setup(host, {})] }));
    expect(receipt.denials).toHaveLength(1);
  });
});

describe('finding an agent', () => {
  const other = (name: string, fields = {}) =>
    testAgent(name, { id: `other:${name}`, source: { format: 'other', scope: 'project' }, ...fields });
  const find = async (name: string, agents) =>
    (await createHarness({ plugins: [], agents }).runtime.agents.load()).find(name).id;

  test('a bare name prefers what the user wrote to a built-in', async () => {
    expect(
      await find('Plan', [other('plan', { source: { format: 'other', scope: 'builtin' } }), testAgent('plan')]),
    ).toBe('test:plan');
  });

  test.each([
    ['is ambiguous. Use one of: test:a, other:a', [testAgent('a'), other('a')]],
    ['did not load', [{ ...testAgent('a'), rejected: 'Broken.' }, testAgent('a')]],
    ['is disabled', [testAgent('a', { disabled: true })]],
    ['not found', [testAgent('b')]],
  ])('there is no substitute for one that %s', async (message, agents) => {
    await expect(find('a', agents)).rejects.toThrow(message);
  });
});

describe('setting plugins up', () => {
  const environment = { cwd: '/', projectRoot: '/', home: '/', env: {}, settings: {} };
  const plain = testPlugin('mine', () => undefined);
  test.each([
    ['has apiVersion 99', [{ ...plain, apiVersion: 99 }]],
    [
      'failed: Oops',
      [
        testPlugin('mine', () => {
          throw new Error('Oops');
        }),
      ],
    ],
    ['has invalid options', [[{ ...plain, options: { type: 'object', required: ['url'] } }, {}]]],
  ])('a plugin that %s is named', (problem, uses) => {
    expect(() => createRuntime(environment, uses)).toThrow(`The plugin "mine" ${problem}`);
  });
});
