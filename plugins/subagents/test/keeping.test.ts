import { rmSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { call, createWorkspace, testAgent } from '@troupejs/testing';
import { commitAll, git } from '#test/git';
import { delegate, team, write } from './support.ts';

const isolated = [testAgent('top'), testAgent('child', { isolation: 'worktree', requires: ['worktree'] })];
const GIT_CONFIG = '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n';
const INIT = 'git submodule update --init';

function withSubmodule() {
  const workspace = createWorkspace({ 'a.txt': 'a', '~/.gitconfig': GIT_CONFIG, '~/lib/code.txt': 'one' });
  commitAll({ ...workspace, cwd: workspace.path('~/lib') });
  commitAll(workspace);
  git(workspace, 'submodule', '--quiet', 'add', workspace.path('~/lib'), 'lib');
  git(workspace, 'commit', '--quiet', '--message=Add lib');
  return workspace;
}

test.each([
  [INIT, false],
  [`${INIT} && echo two >> lib/code.txt`, true],
  [`${INIT} && cd lib && git switch -qc side && git commit -q --allow-empty -m side && git checkout -q HEAD~`, true],
  [`${INIT} && git -C lib commit -q --allow-empty -m kept && rm -r lib && mkdir lib`, true],
  ['echo note > lib/not-in-git.txt', true],
  ['git update-index --assume-unchanged a.txt && echo b >> a.txt', true],
  ['git commit -q --allow-empty -m dropped && git reset -q --hard HEAD~', true],
])('after %j, the worktree is kept: %s', async (command, isKept) => {
  const script = { top: [delegate('child'), 'Done.'], child: [call('shell', { command }), 'Done.'] };
  const { receipt, results } = await team({ workspace: withSubmodule(), agents: isolated, script }).run();
  expect([results[0].isError, receipt.children[0].worktree !== undefined]).toEqual([false, isKept]);
});

test.each([
  ['removed', (workspace, { path }) => git(workspace, 'worktree', 'remove', path)],
  ['deleted', (_, { path }) => rmSync(path, { recursive: true })],
  [
    'taken over',
    (workspace, { path, branch }) =>
      git(workspace, 'worktree', 'remove', path) + git(workspace, 'switch', '-q', branch),
  ],
])('a child whose worktree was %s goes on from its commits', async (_, remove) => {
  const workspace = commitAll(createWorkspace({ '~/.gitconfig': GIT_CONFIG }));
  const script = {
    top: [delegate('child', { name: 'ann' }), 'Done.', delegate(undefined, { name: 'ann' }), 'Done.'],
    child: [
      call('shell', { command: 'echo kept > a && git add a && git commit -qm a' }),
      'Done.',
      call('read', { path: 'a' }),
      'Done.',
    ],
  };
  const { run, requests } = team({ workspace, agents: isolated, script });
  const { worktree } = (await run()).receipt.children[0];
  remove(workspace, worktree);
  expect((await run()).results[0].text).toBe('1\tkept');
  expect(JSON.stringify(requests.at(-2).messages)).toContain('made anew');
  expect(git(workspace, 'show', `${worktree.branch}:a`)).toBe('kept\n');
});

test('the user, the child and its parent hear that a worktree lacks commits', async () => {
  const workspace = commitAll(createWorkspace());
  git(workspace, 'update-ref', 'refs/remotes/origin/HEAD', 'HEAD');
  git(workspace, 'commit', '--quiet', '--allow-empty', '--message=Not pushed');
  const { run, requests } = team({
    workspace,
    agents: isolated,
    script: { top: [delegate('child'), 'Done.'], child: [write(), 'Done.'] },
  });
  const { notices, results } = await run();
  const told = [notices.join(), JSON.stringify(requests[1].messages), results.at(-1).text];
  expect(told).toEqual(Array(3).fill(expect.stringMatching(/lack(s|ed) 1 commit/)));
});

async function reportOf(...child) {
  const harness = team({
    agents: [testAgent('top'), testAgent('child')],
    script: { top: [delegate('child'), 'Done.'], child },
  });
  return { ...harness, text: (await harness.run()).results.at(-1).text };
}

test('a huge report keeps its start and end, and a file holds all of it', async () => {
  const report = `First ${'x'.repeat(300_000)} last`;
  const { text, workspace } = await reportOf(report);
  expect([text.length < 33_000, /First x+\n.*\nx+ last$/.test(text)]).toEqual([true, true]);
  expect(workspace.read(/whole report is in (.*)\]/.exec(text)[1])).toBe(report);
});

test.each([
  ['The cause is in a.ts.', 'See above.', true],
  ['A long finding. '.repeat(20), 'All done.', true],
  ['Let me write that file.', 'Wrote it.', false],
])('%j ahead of the last call reaches the parent with %j: %s', async (earlier, last, isPassedOn) => {
  const { text } = await reportOf({ ...write(), text: earlier }, last);
  expect([text.includes(earlier), text.endsWith(last)]).toEqual([isPassedOn, true]);
});

test('a summary is given the subagents and the jobs that still run', async () => {
  const script = {
    top: [delegate('child', { name: 'ann' }), call('shell', { command: 'sleep 60', background: true }), 'Done.'],
    child: ['Done.'],
    summary: ['Notes.'],
  };
  const { run, conversation } = team({ agents: [testAgent('top'), testAgent('child')], script });
  await run();
  await run({ compact: true, prompt: '' });
  const { text } = conversation.messages.findLast(({ meta }) => meta?.summary).content[0];
  expect([text, text]).toEqual([
    expect.stringContaining('"ann" (test:child) can be continued'),
    expect.stringContaining('Job 1: sleep 60'),
  ]);
});
