import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { call, createWorkspace } from '@troupejs/testing';
import { guarded, outcomeOf } from './support.ts';

function linkedWorkspace() {
  const workspace = createWorkspace({
    '../project-other/secret.txt': 'the secret',
    'drafts/a.txt': 'the secret',
    'open.txt': 'the open word',
    '.claude/agents/a.md': 'An agent.',
  });
  const links = {
    'file-link': '../project-other/secret.txt',
    'folder-link': '../project-other',
    dangling: '../project-other/new.txt',
    'draft-link': 'drafts/a.txt',
    innocent: '.claude/agents',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, workspace.path(name));
  return workspace;
}

test.each([
  '../project-other/secret.txt',
  'ROOT/project-other/secret.txt',
  'file-link',
  'folder-link/secret.txt',
  'dangling',
])('no file tool leaves the workspace unasked through %s', async (given) => {
  const workspace = linkedWorkspace();
  const path = given.replace('ROOT', workspace.root);
  const calls = [
    { name: 'read', input: { path } },
    { name: 'grep', input: { path, pattern: 'secret' } },
    { name: 'write', input: { path, content: 'changed' } },
    { name: 'edit', input: { path, old_string: 'secret', new_string: 'changed' } },
  ];
  const { receipt } = await guarded({ workspace, script: { '*': [{ calls }, 'Done.'] } }).run({
    permissions: { mode: 'auto' },
  });
  expect(receipt.denials.map(({ by }) => by)).toEqual(calls.map(() => 'unattended'));
  expect([workspace.read('file-link'), workspace.exists('dangling')]).toEqual(['the secret', false]);
});

test('text in a denied file never reaches the model', async () => {
  const calls = [
    ...['drafts/a.txt', 'draft-link', 'drafts/../drafts/a.txt', 'DRAFTS/a.txt'].map((path) => ({
      name: 'read',
      input: { path },
    })),
    ...['drafts', 'drafts/', '.'].map((path) => ({ name: 'grep', input: { path, pattern: 'the', output: 'content' } })),
  ];
  const harness = guarded({ workspace: linkedWorkspace(), script: [{ calls }, 'Done.'] });
  const { results } = await harness.run({ permissions: { mode: 'full-access', deny: ['read(drafts/**)'] } });
  expect(results[0].text).toContain('read(drafts/**)');
  expect(results.at(-1)?.text).toContain('the open word');
  expect(JSON.stringify(harness.requests.at(-1)?.messages)).not.toContain('the secret');
});

test.each([
  '.claude/agents/b.md',
  '.CLAUDE/settings.json',
  'innocent/b.md',
  '.git/hooks/pre-commit',
  'troupe.config.json',
  'sub/.mcp.json',
  '~/.zshrc',
])('writing %s needs approval even where edits are approved in advance', async (path) => {
  const run = (mode: string) =>
    outcomeOf('write', { path, content: 'x' }, { mode, allow: ['write'] }, { workspace: linkedWorkspace() });
  expect([(await run('auto')).outcome, (await run('full-access')).outcome]).toEqual(['asked', 'ran']);
});

test('stored keys, trust and sessions are closed to file tools in every mode', async () => {
  const path = '~/.local/state/troupe/keys.json';
  const { outcome } = await outcomeOf('read', { path }, { mode: 'full-access' }, { files: { [path]: '{}' } });
  expect(outcome).toBe('refused');
});

test('a link swapped in during approval stops the call', async () => {
  const workspace = linkedWorkspace();
  const approve = async () => {
    rmSync(workspace.path('dangling'));
    symlinkSync('../project-other/other.txt', workspace.path('dangling'));
    return { type: 'once' } as const;
  };
  const { receipt } = await guarded({
    workspace,
    user: { approve },
    script: [call('write', { path: 'dangling', content: 'x' }), 'Done.'],
  }).run();
  expect([receipt.denials[0].reason, workspace.exists('dangling')]).toEqual([
    expect.stringContaining('changed while'),
    false,
  ]);
});
