import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { textOf } from '@troupejs/kit/text';
import { call, testAgent } from '@troupejs/testing';
import { delegate, foreign, team, together, write } from './support.ts';

const [top, child] = [testAgent('top'), testAgent('child')];
const requestsOf = (harness, agent: string) => harness.requests.filter((request) => request.agent === `test:${agent}`);

test('a child gets a context of its own, and its parent gets its report', async () => {
  const harness = team({
    agents: [top, child],
    script: { top: [delegate('child'), 'Done.'], child: [write(), 'I wrote it.'] },
  });
  const { results } = await harness.run({ prompt: 'A private word.' });
  const [first] = requestsOf(harness, 'child');
  expect([first.messages.filter(({ meta }) => !meta).map(textOf), first.system]).toEqual([
    ['The task.'],
    expect.stringContaining('You are child.'),
  ]);
  expect(results.at(-1)?.text).toBe('Subagent "child-1" (test:child): done.\nFiles changed: made.txt\n\nI wrote it.');
});

test('a parent is offered the agents that it may call, under names that are not ambiguous', async () => {
  const builtin = (format: string, name: string) =>
    testAgent(name, { id: `${format}:${name}`, source: { format, scope: 'builtin' } });
  const denyOne = [
    { decision: 'deny', effect: 'delegate', subject: { type: 'wildcard', pattern: 'denied' }, text: 'no' },
  ];
  const harness = team({
    agents: [
      testAgent('top', { mode: 'primary', permissions: [denyOne] }),
      child,
      foreign('child'),
      testAgent('denied'),
      testAgent('mode', { delegation: { callable: false } }),
      builtin('test', 'explore'),
      builtin('other', 'explore'),
      builtin('other', 'general'),
    ],
    script: {
      top: [
        together(...['child', 'denied', 'mode', 'top', 'general', 'absent', 'explore'].map((name) => delegate(name))),
        'Done.',
      ],
      '*': ['Found.'],
    },
  });
  const { results } = await harness.run();
  const { description } = harness.requests[0].tools.find(({ name }) => name === 'delegate');
  expect(description.match(/(?<=^- )\w+:\w+/gm)).toEqual(['test:child', 'other:child', 'test:explore']);
  expect(results.map(({ text }) => text)).toEqual(
    [
      'is ambiguous',
      'is denied by',
      'cannot be delegated to',
      'cannot be delegated to',
      'cannot be delegated to',
      'Unknown agent type: absent',
      '(test:explore): done',
    ].map((words) => expect.stringContaining(words)),
  );
});

test('children called in one turn run side by side', async () => {
  const { events } = await team({
    agents: [top, child],
    script: { top: [together(delegate('child'), delegate('child')), 'Done.'], child: [{ text: 'Done.', delayMs: 30 }] },
  }).run();
  const order = events.filter(({ type }) => type.startsWith('run-')).map(({ type }) => type.slice(4));
  expect(order.join(' ')).toBe('start start start end end end');
});

test('a named child is continued with its history and the definition that it started with', async () => {
  const agents = [top, child];
  const harness = team({
    agents,
    script: {
      top: [
        delegate('child', { name: 'ann' }),
        'Done.',
        delegate(undefined, { name: 'ann' }),
        delegate('child'),
        delegate('top', { name: 'ann' }),
        'Done.',
      ],
      child: ['First.', 'Second.'],
    },
  });
  await harness.run();
  agents[1] = testAgent('child', { prompt: 'Edited.' });
  const { results } = await harness.run();
  const [, continued, fresh] = requestsOf(harness, 'child');
  expect(continued.messages.filter(({ meta }) => !meta).map(textOf)).toEqual(['The task.', 'First.', 'The task.']);
  expect([continued, fresh].map(({ system }) => system.includes('Edited.'))).toEqual([false, true]);
  expect(results.at(-1)?.text).toContain('keeps its agent, model and effort');
});

test("a model and effort given at the start beat the child's own, and receipts count own and total use", async () => {
  const spending = (tokens: number) => ({ usage: { input: tokens }, costUsd: tokens / 100 });
  const harness = team({
    agents: [
      top,
      testAgent('child', { model: 'scripted/own', effort: 'low' }),
      testAgent('leaf', { model: 'scripted/leaf' }),
    ],
    script: {
      top: [{ ...delegate('child', { model: 'scripted/asked', effort: 'high' }), ...spending(1) }, 'Done.'],
      child: [{ ...delegate('leaf'), ...spending(2) }, 'Done.'],
      leaf: [{ text: 'Done.', ...spending(4) }],
    },
  });
  const { receipt } = await harness.run();
  expect(harness.requests.slice(0, 3).map(({ model, effort }) => [model.id, effort])).toEqual([
    ['model', undefined],
    ['asked', 'high'],
    ['leaf', 'high'],
  ]);
  expect(receipt).toMatchObject({
    usage: { input: 1 },
    totalUsage: { input: 7 },
    costUsd: 0.07,
    children: [{ costUsd: 0.06 }],
  });
});

test.each([
  ['limit reached', { maxTurns: 3 }, Array.from({ length: 10 }, () => ({ text: 'Half.', ...call('list') })), 'done'],
  ['failed. The service is down.', {}, [{ text: 'Half.', ...call('list') }, { error: 'The service is down.' }], 'done'],
  ['denied. Writing made.txt needs approval', { permissionMode: { mode: 'ask' } }, [write(), 'Half.'], 'denied'],
])('the parent hears "%s", with the partial work', async (words, fields, replies, status) => {
  const { results, receipt } = await team({
    agents: [top, testAgent('child', fields)],
    script: { top: [delegate('child'), 'Done.'], child: replies },
  }).run();
  expect(results.at(-1)).toMatchObject({ isError: true, text: expect.stringContaining(words) });
  expect([results.at(-1)?.text.endsWith('Its partial work:\nHalf.'), receipt.status]).toEqual([true, status]);
});

test('a broken child is an error, or runs with no tools where the format says so', async () => {
  const attempt = (delegation) =>
    team({
      agents: [testAgent('top', { delegation }), { ...child, rejected: 'Bad JSON.' }],
      script: { top: [delegate('child'), 'Done.'], child: [write(), 'Done.'] },
    }).run();
  expect((await attempt({})).results).toMatchObject([
    { text: expect.stringContaining('did not load (test:child): Bad JSON.') },
  ]);
  expect((await attempt({ runsBrokenChildren: true })).results).toMatchObject([
    { text: expect.stringContaining('Its tools: none') },
    { text: expect.stringContaining('It had no tools, because its definition did not load: Bad JSON.') },
  ]);
});

describe('in the background', () => {
  const script = (after) => ({
    top: [{ ...delegate('child', { background: true }) }, ...after],
    child: [
      { ...call('list'), costUsd: 1 },
      { text: 'Found it.', delayMs: 80 },
    ],
  });

  test('the parent goes on, and hears the report before it ends', async () => {
    const harness = team({ agents: [top, child], script: script(['Waiting.', 'All done.']) });
    const { receipt } = await harness.run();
    expect(receipt).toMatchObject({ text: 'All done.', children: [{ status: 'done' }] });
    expect(textOf(requestsOf(harness, 'top')[2].messages.at(-1))).toContain('Found it.');
  });

  test('a child is stopped and counted when its parent fails', async () => {
    const { receipt } = await team({ agents: [top, child], script: script([{ error: 'Down.', delayMs: 40 }]) }).run();
    expect(receipt).toMatchObject({ status: 'failed', costUsd: 1, children: [{ status: 'interrupted' }] });
  });
});

describe('the size of a tree', () => {
  test.each([
    ['an agent that calls itself', { top: [delegate(), 'Done.'] }, {}, 'stops at 3 levels', 8],
    [
      'two agents that call each other',
      { top: [delegate('child'), 'Done.'], child: [delegate('top'), 'Done.'] },
      {},
      'stops at 3 levels',
      8,
    ],
    [
      'three copies at a time',
      { top: [together(delegate(), delegate(), delegate()), 'Done.'] },
      { maxSubagents: 10 },
      'limits.maxSubagents',
      22,
    ],
    [
      'a hundred at once',
      {
        top: [together(...Array.from({ length: 100 }, () => delegate('child'))), 'Done.'],
        child: [{ text: 'Done.', delayMs: 300 }],
      },
      {},
      '20 subagents are running',
      22,
    ],
  ])('%s stops at the limit', async (_, script, limits, words, requests) => {
    const harness = team({ agents: [top, child], script });
    const { results } = await harness.run({ limits });
    expect(results.some(({ text }) => text.includes(words))).toBe(true);
    expect(harness.requests).toHaveLength(requests);
  });

  test('one cancel stops every descendant, and no request follows it', async () => {
    const stop = new AbortController();
    const slow = { ...call('list'), delayMs: 30 };
    const harness = team({
      agents: [top, child, testAgent('leaf')],
      script: {
        top: [together(delegate('leaf', { background: true }), delegate('child'))],
        child: [delegate('leaf')],
        leaf: Array.from({ length: 50 }, () => slow),
      },
    });
    const { receipt } = await harness.run({
      signal: stop.signal,
      onEvent: (event, run) => event.type === 'tool-end' && run.depth === 2 && stop.abort(),
    });
    const sent = harness.requests.length;
    await sleep(80);
    expect(JSON.stringify(receipt).match(/"status":"\w+"/g)).toEqual(Array(4).fill('"status":"interrupted"'));
    expect(harness.requests).toHaveLength(sent);
  });
});

test('two children that edit one file get both changes or a conflict', async () => {
  const edit = (word: string) => [
    call('read', { path: 'a.txt' }),
    call('edit', { path: 'a.txt', old_string: word, new_string: word.toUpperCase() }),
    'Done.',
  ];
  const harness = team({
    agents: [top, testAgent('first'), testAgent('last')],
    files: { 'a.txt': 'first\nlast\n' },
    script: { top: [together(delegate('first'), delegate('last')), 'Done.'], first: edit('first'), last: edit('last') },
  });
  const { results } = await harness.run();
  const succeeded = results.filter(({ name, isError }) => name === 'edit' && !isError);
  expect(harness.workspace.read('a.txt').match(/FIRST|LAST/g)).toHaveLength(succeeded.length);
});
