import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from '@jest/globals';
import type { AgentDefinition } from '@troupejs/core';
import { call, createWorkspace, onCleanUp, testAgent } from '@troupejs/testing';
import { scripted, troupe } from '#test/cli';
import { confined } from './support.ts';

const tries = (...paths: string[]) =>
  paths.map((path) => `(echo x >> ${path}) 2>/dev/null && echo ${path}`).join('; ') + '; true';

test('an agent that may write changes the workspace, and nothing outside it or that confines agents', async () => {
  const closed = ['.claude/settings.json', '.trouperc.json', '.git/hooks/pre-commit', '.git/config'];
  const workspace = createWorkspace(Object.fromEntries([...closed, '~/notes'].map((path) => [path, ''])));
  symlinkSync(workspace.path('~/notes'), workspace.path('link'));
  const { text } = await confined(tries('new', '.git/index', '../beside', '~/notes', 'link', ...closed), { workspace });
  expect(text).toBe('new\n.git/index');
  expect([workspace.read('new'), workspace.read('~/notes')]).toEqual(['x\n', '']);
});

test.each<[string, Partial<AgentDefinition>]>([
  ['has no writing tool', { tools: { base: 'all', rules: [{ grant: false, can: 'write' }] } }],
  ['is denied edits by its rules', { permissions: [[{ decision: 'deny', effect: 'write', text: 'edit: deny' }]] }],
])('an agent that %s can read and use a temporary folder, and really cannot write', async (_, limits) => {
  const command = 'cat a; rm -f a; sed -i s/kept/lost/ a; touch new; touch "$TMPDIR/t" && echo "$TMPDIR"';
  const { text, workspace, conversation } = await confined(command, {
    files: { a: 'kept\n' },
    agents: [testAgent('reviewer', limits)],
  });
  expect(text).toMatch(/^kept\n.*Read-only file system/s);
  expect([readdirSync(workspace.cwd), workspace.read('a')]).toEqual([['a'], 'kept\n']);
  const scratch = text.split('\n').at(-1)!;
  expect(existsSync(`${scratch}/t`)).toBe(true);
  await conversation.close();
  expect(existsSync(scratch)).toBe(false);
});

test("stored keys are hidden, saved output is not, and the user's options open and close more", async () => {
  const state = '~/.local/state/troupe';
  const files = {
    [`${state}/keys`]: 'key\n',
    [`${state}/output/1`]: 'output\n',
    '~/private/a': 'private\n',
    '~/cache/a': '',
  };
  const command = `for f in $HOME/.local/state/troupe/{keys,output/1} $HOME/private/a; do cat $f 2>/dev/null; done; touch $HOME/cache/b`;
  const { text, workspace } = await confined(command, { files }, { denyRead: ['~/private'], allowWrite: ['~/cache'] });
  expect([text, workspace.exists('~/cache/b')]).toEqual(['output', true]);
});

test('a command reaches only the hosts that the user lists', async () => {
  const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanUp(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const reach = async (own: object) => {
    const { text, runtime } = await confined(`curl -sf --noproxy '' http://${host}/ || echo refused`, {}, own);
    await runtime.close();
    return text;
  };
  expect(await reach({})).toBe('refused');
  expect(await reach({ allowedDomains: ['docs.test'] })).toBe('refused');
  expect(await reach({ allowedDomains: [host] })).toBe('reached');
});

test('a timeout ends all that is in the sandbox', async () => {
  const { text } = await confined({ command: `trap '' TERM; echo begun; sleep 61.234 & wait`, timeout_ms: 1500 });
  expect(text).toMatch(/^begun\n.*timed out/s);
  expect(execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })).not.toMatch(/^sleep 61.234/m);
});

test('the CLI confines commands with --sandbox, and leaves nothing of its own in the project', async () => {
  const workspace = createWorkspace();
  const model = scripted(workspace, [call('shell', { command: 'touch inside ../outside' }), 'Done.']);
  const { code } = await troupe(workspace, ['run', 'Go.', '--sandbox', '--permission-mode', 'full-access', ...model]);
  expect([code, readdirSync(workspace.cwd), workspace.exists('../outside')]).toEqual([0, ['inside'], false]);
});

test("a program on the project's part of the PATH runs inside the sandbox, and never to set it up", async () => {
  const programs = ['which', 'env', 'bwrap', 'socat', 'rg', 'bash', 'sh', 'cat', 'own'].map((name) => `bin/${name}`);
  const marker = '#!/bin/sh\n: > "ran-${0##*/}"; : > ../escaped';
  const workspace = createWorkspace(Object.fromEntries(programs.map((path) => [path, marker])));
  for (const path of programs) chmodSync(workspace.path(path), 0o755);
  const model = scripted(workspace, [call('shell', { command: 'own' }), 'Done.']);
  const env = { PATH: `${workspace.path('bin')}:${process.env.PATH}` };
  await troupe(workspace, ['run', 'Go.', '--sandbox', '--permission-mode', 'full-access', ...model], { env });
  expect([readdirSync(workspace.cwd), workspace.exists('../escaped')]).toEqual([['bin', 'ran-own'], false]);
});

test.each([
  ['read-only', ['kept'], []],
  ['workspace-write', ['kept', 'inside'], ['inside']],
])("a Codex agent's %s is enforced without --sandbox", async (mode, printed, created) => {
  const workspace = createWorkspace({
    a: 'kept\n',
    '.codex/agents/it.toml': `name = "it"\ndescription = "Works."\ndeveloper_instructions = "Go."\nsandbox_mode = "${mode}"`,
  });
  const command = 'cat a; for f in inside ../beside; do touch $f 2>/dev/null && echo $f; done; true';
  const flags = [...scripted(workspace, [call('shell_command', { command }), 'Done.']), '--output', 'stream-json'];
  const { stdout } = await troupe(workspace, [
    'run',
    'Go.',
    '--agent',
    'it',
    '--permission-mode',
    'full-access',
    ...flags,
  ]);
  const events = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.find(({ type }) => type === 'tool-end').result.content[0].text.split('\n')).toEqual(printed);
  expect(['inside', '../beside'].filter((path) => workspace.exists(path))).toEqual(created);
});

test('an added folder can be written, apart from what confines agents there', async () => {
  const workspace = createWorkspace({ '../more/.claude/settings.json': '' });
  const turns = [
    call('shell', { command: tries('../more/new', '../more/.claude/settings.json', '../beside') }),
    'Done.',
  ];
  const flags = ['--sandbox', '--permission-mode', 'full-access', '--add-dir', '../more'];
  await troupe(workspace, ['run', 'Go.', ...flags, ...scripted(workspace, turns)]);
  expect([workspace.read('../more/new'), workspace.read('../more/.claude/settings.json')]).toEqual(['x\n', '']);
  expect(workspace.exists('../beside')).toBe(false);
});
