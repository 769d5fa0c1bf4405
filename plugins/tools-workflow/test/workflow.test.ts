import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { customData, type User } from '@troupejs/kit/contracts';
import { allowEverything, call, createHarness, record, toolConformance } from '@troupejs/testing';
import workflow from '@troupejs/tools-workflow';

const plugins = [workflow, allowEverything];
const todos = [
  { content: 'Read', status: 'completed' },
  { content: 'Fix', status: 'in_progress' },
];
const LIST = 'Your to-do list:\n- [completed] Read\n- [in_progress] Fix';
const ask = (question: string) => ({ name: 'ask_user', input: { questions: [{ question }] } });
const userWho = (answer: User['answer']): User => ({ approve: async () => ({ type: 'refuse' }), answer });

test.each(
  [
    { tool: 'todo_write', input: { todos } },
    { tool: 'todo_read', input: {} },
    { tool: 'plan', input: { plan: '1. Look.' } },
    { tool: 'ask_user', input: ask('Which?').input },
  ].flatMap((example) => toolConformance({ plugins: [workflow], ...example })),
)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

test('a to-do list and a plan reach the readers of a run', async () => {
  const script = [call('todo_write', { todos }), call('plan', { plan: '1. Look.' }), call('todo_read'), 'Done.'];
  const { events, results } = await createHarness({ plugins, script }).run();
  expect(events.flatMap((event) => customData(event, 'todos') ?? [])).toEqual([{ todos }]);
  expect(events.flatMap((event) => customData(event, 'plan') ?? [])).toEqual([{ plan: '1. Look.' }]);
  expect(results[2]?.text).toBe(LIST);
});

test('a resumed conversation has its list, and another one has its own', async () => {
  const first = createHarness({ plugins, script: [call('todo_write', { todos }), 'Done.'] });
  await first.run();
  const read = async (messages: typeof first.conversation.messages) => {
    const { runtime } = createHarness({
      plugins,
      script: [call('todo_read'), call('todo_read'), call('todo_read'), 'Done.'],
    });
    return (await record(runtime.open({ messages }))).results[0]?.text;
  };
  expect(await read(first.conversation.messages)).toBe(LIST);
  expect(await read([])).toBe('Your to-do list:\n(empty)');
});

test.each([
  [undefined, /^Nobody can be asked.*say what you assumed/],
  [userWho(async () => undefined), /^The user chose not to answer/],
  [userWho(async () => ['Postgres']), /^Which\?\nAnswer: Postgres$/],
])('a question always gets something to go on with (%#)', async (user, expected) => {
  const { results, receipt } = await createHarness({
    plugins,
    user,
    script: [{ calls: [ask('Which?')] }, 'Done.'],
  }).run();
  expect(results).toMatchObject([{ text: expect.stringMatching(expected), isError: false }]);
  expect(receipt.status).toBe('done');
});

test('questions that come together are put one after the other', async () => {
  const log: string[] = [];
  const user = userWho(async ([first]) => {
    log.push(`open ${first?.question}`);
    await sleep(20);
    log.push(`close ${first?.question}`);
    return ['yes'];
  });
  await createHarness({ plugins, user, script: [{ calls: [ask('A'), ask('B')] }, 'Done.'] }).run();
  expect(log).toEqual(['open A', 'close A', 'open B', 'close B']);
});
