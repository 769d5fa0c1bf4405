import { chmodSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { commitAll, git } from '#test/git';
import { call, createWorkspace, testAgent } from '@troupejs/testing';
import { delegate, team, together, write } from './support.ts';

const agents = [testAgent('top'), testAgent('child', { isolation: 'worktree', requires: ['worktree'] })];
const repository = () => commitAll(createWorkspace({ 'a.txt': 'a', '.gitattributes': '* filter=mark' }));

test('an isolated child changes its worktree, is kept out of the main checkout, and finds its work again', async () => {
  const workspace = repository();
  const { receipt, results } = await team({
    workspace,
    agents,
    script: {
      top: [delegate('child', { name: 'ann' }), delegate(undefined, { name: 'ann' }), 'Done.'],
      child: [
        write(workspace.path('made.txt')),
        call('shell', { command: `touch ${workspace.path('marker')}` }),
        write(),
        'Done.',
        call('read', { path: 'made.txt' }),
        'Done.',
      ],
    },
  }).run();
  const { path } = receipt.children[0].worktree;
  expect(results[0].text).toContain(`Use ${path}/made.txt`);
  expect(results.map(({ isError }) => isError)).toEqual([true, true, false, false, false, false]);
  expect(results[3].text).toContain(`Its changes are in the worktree ${path}`);
  expect([workspace.read(`${path}/made.txt`), git(workspace, 'status', '--porcelain')]).toEqual(['x', '']);
});

test("worktrees that stay unchanged are removed, and the repository's own programs never run", async () => {
  const workspace = repository();
  const marker = `touch ${workspace.path('../marker')}`;
  workspace.write({ '.git/hooks/post-checkout': `#!/bin/sh\n${marker}` });
  chmodSync(workspace.path('.git/hooks/post-checkout'), 0o755);
  for (const key of ['core.fsmonitor', 'filter.mark.smudge', 'filter.mark.clean'])
    git(workspace, 'config', key, `${marker}; cat`);

  const { receipt } = await team({
    workspace,
    agents,
    script: {
      top: [together(delegate('child'), delegate('child')), 'Done.'],
      child: [call('read', { path: 'a.txt' }), 'Done.'],
    },
  }).run();
  expect(receipt.children.map(({ status, worktree }) => [status, worktree])).toEqual([
    ['done', undefined],
    ['done', undefined],
  ]);
  expect([git(workspace, 'branch'), workspace.exists('../marker')]).toEqual(['* main\n', false]);
});

test('outside a repository the child does not run', async () => {
  const harness = team({ agents, script: { top: [delegate('child'), 'Done.'], child: [write()] } });
  const { results } = await harness.run();
  expect([results[0].text, harness.workspace.exists('made.txt')]).toEqual([
    expect.stringContaining('must work in a git worktree'),
    false,
  ]);
});
