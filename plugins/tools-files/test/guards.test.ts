import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import permissions from '@troupejs/permissions';
import { createWorkspace } from '@troupejs/testing';
import { gate, perform, stage, type Step } from './support.ts';

const mayEdit = { plugins: [permissions], settings: { permissions: { mode: 'ask' as const, allow: ['write(**)'] } } };

/** A project beside a folder whose name starts with the project's, and each kind of link to it. */
function besideAnother() {
  const workspace = createWorkspace({ a: 'open', '../project-other/a': 'private' });
  const links = { file: '../project-other/a', folder: '../project-other', dangling: '../project-other/new' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, workspace.path(name));
  return workspace;
}

test.each<[string, (path: string) => object]>([
  ['read', (path) => ({ path })],
  ['grep', (path) => ({ path, pattern: '.' })],
  ['list', (path) => ({ path })],
  ['glob', (path) => ({ pattern: `${path}/*` })],
  ['write', (path) => ({ path, content: 'x' })],
  ['edit', (path) => ({ path, old_string: 'private', new_string: 'x' })],
  ['patch', (path) => ({ patch: `*** Begin Patch\n*** Update File: a\n*** Move to: ${path}\n*** End Patch` })],
  ['delete', (path) => ({ path: path.replace(/^(file|dangling)$/, 'folder/a') })],
])('%s needs approval for every way out of the workspace', async (tool, inputFor) => {
  const workspace = besideAnother();
  const paths = ['../project-other/a', workspace.path('../project-other/a'), 'file', 'folder/a', 'dangling'];
  const steps = paths.map((path): Step => [tool, inputFor(path)]);
  const { receipt } = await perform({}, steps, { workspace, ...mayEdit });
  expect(receipt.denials.map(({ by }) => by)).toEqual(paths.map(() => 'unattended'));
  expect([readdirSync(workspace.path('folder')), workspace.read('file')]).toEqual([['a'], 'private']);
});

test.each<Step>([
  ['read', { path: 'a' }],
  ['edit', { path: 'a', old_string: 'private', new_string: 'x' }],
])('%s refuses a link that was swapped in after the check', async (...step) => {
  const workspace = besideAnother();
  const swap = gate(() => {
    rmSync(workspace.path('a'));
    symlinkSync('../project-other/a', workspace.path('a'));
    return undefined;
  });
  const { texts } = await perform({}, [step], { workspace, plugins: [swap] });
  expect([texts[0], workspace.read('file')]).toEqual([expect.stringContaining('linked elsewhere'), 'private']);
});

test('a run can be cancelled in the middle of a slow regular expression', async () => {
  const files = { a: `${'a'.repeat(20)}!b\n`.repeat(100_000) };
  const started = performance.now();
  const { run } = stage(files, [['grep', { pattern: '^(?=a)(a+)+b' }]]);
  expect((await run({ signal: AbortSignal.timeout(300) })).receipt.status).toBe('interrupted');
  expect(performance.now() - started).toBeLessThan(5000);
});
