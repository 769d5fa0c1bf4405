import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync, watch } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { PrivateFile } from '@troupejs/kit/files';
import { call, createWorkspace, onCleanUp } from '@troupejs/testing';
import { cleanEnvironment, CLI, scripted, startTroupe, troupe } from '#test/cli';
import { command } from '#test/command';

const FULL = ['--permission-mode', 'full-access'];

/** Through a line of shell, in which "$@" is the CLI. Its input stays open. */
function start(workspace, line, args) {
  const child = spawn('/bin/bash', ['-c', line, 'bash', process.execPath, CLI, ...args], {
    cwd: workspace.cwd,
    env: cleanEnvironment(workspace),
  });
  onCleanUp(() => void child.kill('SIGKILL'));
  return { child, code: once(child, 'exit').then(([code]) => code) };
}

test('an answer that a full disk cuts short is an error', async () => {
  const workspace = createWorkspace({ '~/.config/troupe/config.json': { plugins: { sessions: false } } });
  const args = ['run', ...scripted(workspace, ['x'.repeat(100_000)]), 'Go.'];
  const { child, code } = start(workspace, 'ulimit -f 16; exec "$@" </dev/null >answer', args);
  expect([await text(child.stderr), await code]).toEqual([expect.stringContaining('cannot write the output'), 1]);
});

test('--timeout ends the wait for piped input', async () => {
  const workspace = createWorkspace();
  const { child, code } = start(workspace, 'exec "$@" < <(cat)', [
    'run',
    ...scripted(workspace, []),
    '--timeout',
    '0.2',
    '-o',
    'json',
    'Go.',
  ]);
  expect([JSON.parse(await text(child.stdout)).status, await code]).toEqual(['limit', 4]);
  child.stdin.end();
});

test('one SIGTERM ends a run whose reader has stalled', async () => {
  const workspace = createWorkspace();
  const { child, code } = start(workspace, 'exec "$@" </dev/null', [
    'run',
    ...scripted(workspace, ['x'.repeat(900_000)]),
    'Go.',
  ]);
  await once(child.stdout, 'readable');
  child.kill('SIGTERM');
  expect(await code).toBe(130);
});

test.each([
  ['its drafts are written', /^\.troupe-/],
  ['they are put in place', /^f\d/],
])('a patch that is killed while %s is whole or absent after the next run', async (_, trigger) => {
  const names = Array.from({ length: 60 }, (_, index) => `src/f${index}`);
  const workspace = createWorkspace(Object.fromEntries(names.map((name) => [name, 'old\n'])));
  const patch = [
    '*** Begin Patch',
    ...names.map((name) => `*** Update File: ${name}\n@@\n-old\n+new`),
    '*** End Patch',
  ].join('\n');
  const { child, ended } = startTroupe(workspace, [
    'run',
    ...scripted(workspace, [call('patch', { patch }), 'Done.']),
    ...FULL,
    'Go.',
  ]);
  const watcher = watch(workspace.path('src'), (_, name) => trigger.test(name) && child.kill('SIGKILL'));
  await ended.finally(() => watcher.close());
  await command(workspace, ['run', ...scripted(workspace, ['Done.']), 'Go.']);
  expect([new Set(names.map(workspace.read)).size, readdirSync(workspace.path('src')).length]).toEqual([1, 60]);
});

test('writers at the same moment keep each other’s entries', async () => {
  const path = createWorkspace().path('~/keys.json');
  const open = () => new PrivateFile(path, () => true);
  await Promise.all(['a', 'b', 'c', 'd'].map((name) => open().set(name, name)));
  expect([...open().entries().keys()].sort()).toEqual(['a', 'b', 'c', 'd']);
});

test('piped UTF-16 is decoded', async () => {
  const workspace = createWorkspace();
  const input = Buffer.from('\ufeffGröße', 'utf16le');
  const { stdout } = await troupe(workspace, ['run', ...scripted(workspace, ['Done.']), '-o', 'stream-json'], {
    input,
  });
  expect(stdout).toContain('"text":"Größe"');
});

const DENY = '"permissions": { "deny": ["write"] }';
test.each([
  [
    'larger than',
    (workspace) => workspace.write({ 'package.json': `{ "troupe": { ${DENY} }, "x": "${'x'.repeat(1_100_000)}" }` }),
  ],
  [
    'not UTF-8',
    (workspace) => workspace.write({ 'package.json': Buffer.from(`\ufeff{ "troupe": { ${DENY} } }`, 'utf16le') }),
  ],
  ['given again', (workspace) => workspace.write({ '.trouperc.json': `{ ${DENY}, "permissions": {} }` })],
  ['leads nowhere', (workspace) => symlinkSync('gone', workspace.path('.trouperc'))],
  ['leads nowhere', (workspace) => symlinkSync('gone', workspace.path('~/.config'))],
])('a configuration that cannot be used stops the run, saying "%s"', async (words, arrange) => {
  const workspace = createWorkspace();
  arrange(workspace);
  const result = await command(workspace, ['run', ...scripted(workspace, ['Done.']), 'Go.']);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

test('many searches in one turn all work with few file descriptors', async () => {
  const workspace = createWorkspace({ 'a.txt': 'needle' });
  const calls = Array.from({ length: 60 }, (_, index) => ({ name: 'grep', input: { pattern: `needle|${index}` } }));
  const args = ['run', ...scripted(workspace, [{ calls }, 'Done.']), '-o', 'stream-json', 'Go.'];
  const { child } = start(workspace, 'ulimit -n 100; exec "$@" </dev/null', args);
  const events = (await text(child.stdout))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.flatMap(({ result }) => result?.content[0].text ?? [])).toEqual(Array(60).fill('a.txt:1:needle'));
});

test('with its output in a pipe, a plugin finds its dependencies through links', async () => {
  const workspace = createWorkspace({
    '~/store/a/index.js': "require('../b.js');",
    '~/store/b.js': '',
    '~/plugin/index.mjs': "import './linked/index.js';\nexport default { name: 'linked', apiVersion: 1, setup() {} };",
  });
  symlinkSync('../store/a', workspace.path('~/plugin/linked'));
  const { stderr, code } = await troupe(workspace, [
    'plugin',
    'list',
    '--plugin',
    workspace.path('~/plugin/index.mjs'),
  ]);
  expect([stderr, code]).toEqual(['', 0]);
});
