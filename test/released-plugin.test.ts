import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { call, createWorkspace } from '@troupejs/testing';
import { cleanEnvironment, scripted, troupe } from '#test/cli';
import { linkPackages, ROOT } from '#test/link';
import { run } from '#test/run';

test('a plugin written for version 0.1.0 compiles and runs', async () => {
  const compilerOptions = { strict: true, target: 'es2023', module: 'nodenext', types: ['node'], skipLibCheck: true };
  const workspace = createWorkspace({
    '~/diary/index.ts': readFileSync(join(ROOT, 'test/fixtures/released-plugin/index.ts')),
    '~/diary/package.json': { type: 'module' },
    '~/diary/tsconfig.json': { compilerOptions },
    'diarist.md': '---\nname: diarist\n---\nKeep the diary.\n',
    'diary.txt': 'Monday: made-up-key-of-the-diary\n',
  });
  const folder = workspace.path('~/diary');
  linkPackages(folder, '@types/node');
  await run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd: folder, env: cleanEnvironment(workspace) });

  const plugin = ['--plugin', join(folder, 'index.js')];
  const flags = ['--agent', 'diarist', '--permission-mode', 'full-access', '--max-turns', '9', '--output', 'json'];
  const receipt = (await troupe(workspace, ['run', ...plugin, ...flags, 'Go.'])).json();
  expect(receipt).toMatchObject({
    text: expect.stringMatching(/^Monday: \[secret\]\nA note: allow\n1 note taken\n.*It is locked/),
    filesChanged: ['diary.txt'],
    denials: [{ tool: 'note', by: 'policy' }],
  });
  expect(workspace.read('diary.txt')).toBe('Monday: made-up-key-of-the-diary\nTuesday\n');
  expect(workspace.read('trace.txt').trim().split('\n')).toEqual([
    '-150 starts, within 9 turns',
    '5 starts, within 9 turns',
    '150 starts, within 9 turns',
    '150 sees it plain',
    '5 sees it plain',
    '-150 sees it masked',
  ]);
  expect((await troupe(workspace, ['diary', ...plugin])).json()).toEqual({ can: ['read', 'write'], servers: [] });
});

test("a plugin's tool keeps a name that Troupe has given to one of its own since", async () => {
  const tool =
    "{ name: 'notebook_edit', description: 'Mine.', parameters: { type: 'object' }, can: [], run: () => 'Mine ran.' }";
  const workspace = createWorkspace({
    'mine.mjs': `export default { name: 'mine', apiVersion: 1, setup: (host) => host.add(host.slots.tool, () => (${tool})) };`,
  });
  const script = scripted(workspace, [call('notebook_edit'), 'Done.']);
  const { code, stdout } = await troupe(workspace, [
    'run',
    '--plugin',
    './mine.mjs',
    '-o',
    'stream-json',
    ...script,
    'Go.',
  ]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Mine ran.')]);
});
