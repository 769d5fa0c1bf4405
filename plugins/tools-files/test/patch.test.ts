import { execFileSync } from 'node:child_process';
import { chmodSync, renameSync, rmSync, statSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { createWorkspace, type Files } from '@troupejs/testing';
import { perform } from './support.ts';

const apply = (files: Files, patch: string) => perform(files, [['patch', { patch }]]);
const envelope = (body: string) => `*** Begin Patch\n${body}\n*** End Patch\n`;

test('what git prints is applied exactly', async () => {
  const long = Array.from({ length: 30 }, (_, index) => `line ${index}\n`).join('');
  const before = {
    long,
    bare: 'a\nb',
    ended: 'a\n',
    gone: 'bye\n',
    'old name': 'kept\n',
    'é.sql': '-- a\nx\n',
    run: 'r\n',
  };
  const after = {
    long: long.replace('line 2\n', '').replace('line 25', 'é'),
    bare: 'a\nb\nc\n',
    ended: 'a',
    'é.sql': '++ b\nx\n',
    'dir/new': 'hi\n',
    empty: '',
  };
  const source = createWorkspace(before);
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: source.cwd, env: { PATH: process.env.PATH }, encoding: 'utf8' });
  git('init', '-q', '-b', 'main');
  git('add', '.');
  const tree = git('write-tree').trim();
  source.write(after);
  rmSync(source.path('gone'));
  renameSync(source.path('old name'), source.path('new name'));
  chmodSync(source.path('run'), 0o755);
  git('add', '.');

  const { workspace, results } = await apply(before, git('diff', '--cached', tree));
  expect(results[0]).toMatchObject({ isError: false });
  for (const name of [...Object.keys(after), 'new name']) expect(workspace.read(name)).toBe(source.read(name));
  expect([workspace.exists('gone'), workspace.exists('old name')]).toEqual([false, false]);
  expect(statSync(workspace.path('run')).mode & 0o777).toBe(0o755);
});

test.each([
  ['wrong counts', 'a\nb\nc\n', '--- a/f\n+++ b/f\n@@ -7,9 +7,1 @@\n a\n-b\n+B\n', 'a\nB\nc\n'],
  ['the nearest of two places', 'x\ny\nx\n', '--- f\n+++ f\n@@ -3 +3 @@\n-x\n+z\n', 'x\ny\nz\n'],
  ['no context', 'a\nb\n', '--- f\n+++ f\n@@ -1,0 +2 @@\n+new\n', 'a\nnew\nb\n'],
  ['a fence and CRLF', 'a\n\nb\n', '```diff\r\n--- f\r\n+++ f\r\n@@\r\n a\r\n\r\n-b\r\n+c\r\n```', 'a\n\nc\n'],
  ['a BOM and CRLF in the file', '\ufeffa \r\nb', envelope('*** Update File: f\n a\n+new\n b'), '\ufeffa \r\nnew\r\nb'],
  ['an anchor', 'f()\n x\ng()\n x\n', envelope('*** Update File: f\n@@ g()\n- x\n+ y'), 'f()\n x\ng()\n y\n'],
  ['the end of the file', 'x\nx\n', envelope('*** Update File: f\n@@\n-x\n+y\n*** End of File'), 'x\ny\n'],
])('a patch with %s', async (_, before, patch, after) => {
  expect((await apply({ f: before }, patch)).workspace.read('f')).toBe(after);
});

test('an envelope adds, moves and deletes', async () => {
  const body = '*** Add File: n\n+new\n\n*** Update File: a\n*** Move to: d/b\n@@\n-1\n+2\n*** Delete File: c';
  const { workspace, receipt } = await apply({ a: '1\n', c: '' }, envelope(body));
  expect([workspace.read('n'), workspace.read('d/b'), workspace.exists('a'), workspace.exists('c')]).toEqual([
    'new\n',
    '2\n',
    false,
    false,
  ]);
  expect(receipt.filesChanged).toEqual(['n', 'd/b', 'a', 'c']);
});

test.each([
  ['*** Update File: b\n-missing\n+y', 'does not match'],
  ['*** Update File: b\n-x\n+y', 'fits in 2 places'],
  ['*** Add File: b\n+y', 'already exists'],
  ['*** Update File: b\nstray', 'Line 6 of the patch'],
  ['*** Add File: b/inside-a-file\n+y', 'No file was changed'],
])('nothing is changed when a later part is %j', async (rest, message) => {
  const { workspace, texts } = await apply({ a: '1\n', b: 'x\nx\n' }, envelope(`*** Update File: a\n-1\n+2\n${rest}`));
  expect([texts[0], workspace.read('a'), workspace.read('b')]).toEqual([
    expect.stringContaining(message),
    '1\n',
    'x\nx\n',
  ]);
});

test('a hunk whose last lines look like the header of a file is told from one by its counts', async () => {
  const patch = '--- a/f\n+++ b/f\n@@ -1 +1 @@\n--- a\n+++ b\n@@ -3 +3 @@\n-one\n+two\n';
  const { workspace } = await perform({ f: '-- a\n\none\n' }, [['patch', { patch }]]);
  expect(workspace.read('f')).toBe('++ b\n\ntwo\n');
});
