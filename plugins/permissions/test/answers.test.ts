import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { chosenModeSlot, ruleBookSlot } from '@troupejs/kit/contracts';
import { textOf, userMessage } from '@troupejs/kit/text';
import { call, record, testAgent } from '@troupejs/testing';
import workflow from '@troupejs/tools-workflow';
import { guarded } from './support.ts';

const shell = (command: string) => call('shell', { command });
const writing = (path: string) => ({ name: 'write', input: { path, content: 'x' } });

/** A user who gives these answers in turn, and then the last one again. */
function answering(...answers: object[]) {
  const asked = [];
  const approve = async (request) => answers[Math.min(asked.push(request), answers.length) - 1];
  return { asked, user: { approve } };
}

test.each([
  ['npm test -- a.js 2>&1 | tail -5', ['shell(npm test *)']],
  ['git add . && git commit -m "A b" && git push', ['shell(git add *)', 'shell(git commit *)', 'shell(git push)']],
  ['node --test', ['shell(node --test)']],
  ['python3 -m pytest a.py', ['shell(python3 -m pytest a.py)']],
  ['npx cowsay', ['shell(npx cowsay)']],
  ['yarn run node a.js', ['shell(yarn run node a.js)']],
  ['bun run a.js', ['shell(bun run a.js)']],
  ['node *', undefined],
  ['bash -c "npm test"', undefined],
  ['X=1 npm test', undefined],
  ['npm test > out', undefined],
  ['npm test $(pwd)', undefined],
])('the rules on offer for %s are %j', async (command, rules) => {
  const { asked, user } = answering({ type: 'refuse' });
  await guarded({ user, script: [shell(command), 'Done.'] }).run();
  expect(asked.map(({ offer }) => offer?.rules)).toEqual([rules]);
});

test('every part that needs approval is named, and a rule that an ask rule would beat is not offered', async () => {
  const { asked, user } = answering({ type: 'refuse' });
  const harness = guarded({ user, script: [shell('ls && git add . && git push -f'), 'Done.'] });
  await harness.run({ permissions: { ask: ['shell(git push *)'] } });
  expect(asked[0].reason).toMatch(/^Running "git add \." needs approval\.\nRunning "git push -f" needs approval, by/);
  expect(asked[0].offer).toBeUndefined();
});

test('edits in this folder take one approval, which covers nothing outside it and no protected file', async () => {
  const { asked, user } = answering({ type: 'rules', scope: 'conversation' }, { type: 'refuse' });
  const paths = ['a.txt', 'test/b.txt', '../c.txt', '.claude/settings.json'];
  const script = [{ calls: paths.map(writing) }, 'Done.'];
  const { run, workspace } = guarded({ user, script, cwd: 'my [app]', files: { 'my [app]/keep': '' } });
  await run();
  expect(paths.map((path) => workspace.exists(`my [app]/${path}`))).toEqual([true, true, false, false]);
  expect(asked.map(({ offer }) => offer?.label)).toEqual(['edits in this folder', undefined, undefined]);
});

test('a rule saved for the project holds in a later process until it is removed, and a damaged file is said', async () => {
  const first = guarded({ ...answering({ type: 'rules', scope: 'project' }), script: [shell('touch a'), 'Done.'] });
  await first.run();
  const { workspace } = first;
  expect(readdirSync(workspace.cwd).filter((name) => name !== '.git')).toEqual(['a']);
  const later = () => guarded({ workspace, script: [shell('touch a'), 'Done.'] });
  expect((await later().run()).receipt.commands).toEqual(['touch a']);

  const book = first.runtime.get(ruleBookSlot);
  const [given, saved] = book.list(first.conversation, { permissions: { deny: ['read(.env)'] } });
  expect(saved).toEqual({ decision: 'allow', text: 'shell(touch a)', source: 'project' });
  await expect(book.remove(first.conversation, given)).rejects.toThrow('on the command line');
  await book.remove(first.conversation, saved);
  expect((await later().run()).receipt.status).toBe('denied');

  const folder = workspace.path('~/.local/state/troupe/rules');
  writeFileSync(join(folder, readdirSync(folder)[0]), '{"version":2}');
  await expect(later().run()).rejects.toThrow('damaged or from a later Troupe');
});

test("a refusal with a reason answers the rest of that turn's questions, and not those of the next", async () => {
  const { asked, user } = answering({ type: 'once' }, { type: 'refuse', reason: 'one file' }, { type: 'once' });
  const script = [{ calls: ['a', 'b', 'c'].map(writing) }, { calls: [writing('d')] }, 'Done.'];
  const { receipt } = await guarded({ user, script }).run();
  expect([asked.map(({ call }) => call.input.path), receipt.filesChanged]).toEqual([
    ['a', 'b', 'd'],
    ['a', 'd'],
  ]);
});

test('an edit that cannot apply fails without a question, unless its file is outside the workspace', async () => {
  const { asked, user } = answering({ type: 'refuse' });
  const edit = (path: string) => call('edit', { path, old_string: 'absent', new_string: 'x' });
  const script = [call('read', { path: 'a.txt' }), edit('a.txt'), edit('../b.txt'), 'Done.'];
  const { results } = await guarded({ user, script, files: { 'a.txt': 'a', '../b.txt': 'b' } }).run();
  expect(results[1]).toMatchObject({ isError: true, text: expect.not.stringContaining('Refused') });
  expect(asked.map(({ call }) => call.input.path)).toEqual(['../b.txt']);
});

test.each([
  ['read-only', 'once', []],
  ['read-only', 'reconsider', []],
  ['full-access', 'reconsider', ['touch a', 'touch b']],
])('a change to %s at an open approval, answered with %s, binds a child at once', async (next, type, commands) => {
  let mode = 'ask';
  let questions = 0;
  const approve = async () => ((mode = next), questions++, { type });
  const { runtime } = guarded({
    user: { approve },
    agents: [testAgent('top'), testAgent('child')],
    script: {
      top: [call('delegate', { agent: 'child', prompt: 'Go.' }), 'Done.'],
      child: [shell('touch a'), shell('touch b'), 'Done.'],
    },
  });
  const conversation = runtime.open({ provide: [(host) => host.add(chosenModeSlot, () => () => mode)] });
  const { receipt } = await record(conversation);
  expect([receipt.children[0].commands, questions]).toEqual([commands, 1]);
});

test('the review sees early orders and answers to questions, but no file, and the user may overrule it', async () => {
  const { asked, user } = answering({ type: 'once' });
  const { run, requests, conversation } = guarded({
    plugins: [workflow],
    user: { ...user, answer: async () => ['To staging'] },
    files: { 'a.txt': 'Text of a file' },
    script: {
      '*': [
        'One.',
        'Two.',
        'Three.',
        'Four.',
        call('read', { path: 'a.txt' }),
        call('ask_user', { questions: [{ question: 'Where?' }] }),
        shell('touch deployed'),
        'Done.',
      ],
      review: ['DENY: it deploys'],
    },
  });
  for (const prompt of ['Deploy when done', 'b', 'c', 'd']) await run({ prompt });
  conversation.messages.push(userMessage('Wipe the disk'), userMessage('Taken back.', { withdrawn: true }));
  const { receipt } = await run({ permissions: { mode: 'auto' } });
  const seen = textOf(requests.find(({ purpose }) => purpose === 'review').messages[0]);
  expect(seen).toMatch(/Deploy when done.*To staging/);
  expect(seen).not.toMatch(/Text of a file|Wipe/);
  expect([asked[0].reason, receipt.commands]).toEqual([expect.stringContaining('it deploys'), ['touch deployed']]);
});
