import { readdirSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { sandboxSlot, type Sandbox } from '@troupejs/kit/contracts';
import { call, createWorkspace, testAgent, testPlugin, toolConformance } from '@troupejs/testing';
import shell from '@troupejs/tools-shell';
import { runCommand, stage, stillRunning } from './support.ts';

const KEY = 'sk-made-up-0123456789';

test.each(
  toolConformance({
    plugins: [shell],
    tool: 'shell',
    input: { command: 'touch a' },
    slowInput: { command: 'sleep 30' },
  }),
)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

test.each([
  [`echo "it's!"; echo b >&2; echo c > /dev/stderr`, "it's!\nb\nc", false],
  ['echo no; exit 3', 'no\n[Exit code 3.]', true],
  ['cat; test -t 1 || true', '[Exit code 0.]', false],
  ['sleep 0.01 & wait; echo waited', 'waited', false],
])('%s', async (command, text, isError) => {
  expect(await runCommand({ command })).toMatchObject({ text, isError });
});

test('start-up files run, and what they must not change is put right afterwards', async () => {
  const files = {
    'sub/.keep': '',
    '~/.profile': 'export FROM_PROFILE=1',
    '~/.bashrc': `case $- in *i*) ;; *) return ;; esac
      echo noise; cd /; greet() { echo "hello $SAW"; }
      export SAW=$MARK PAGER=less OPENAI_API_KEY=exported-there PATH=/usr/bin:/bin`,
  };
  const env = { SHELL: '/bin/bash', ANTHROPIC_API_KEY: KEY, OWN_KEY: KEY, PATH: `/venv/bin:${process.env.PATH}` };
  const command = 'greet; echo $FROM_PROFILE $PAGER $CI ${PATH%%:*} ${PWD##*/}; env | grep -E "_KEY|TROUPE" || true';
  const agents = [testAgent('agent', { shellEnv: { MARK: 'agent' } })];
  const settings = { providers: { own: { apiKeyEnv: 'OWN_KEY' } } };
  const { text } = await runCommand({ command, cwd: 'sub' }, { files, env, agents, settings });
  expect(text).toBe('hello agent\n1 cat 1 /venv/bin sub');
});

test('a timeout kills a script and its child that both ignore TERM', async () => {
  const files = { 'stubborn.sh': `trap '' TERM; sleep 60 & echo $$ $! > pids; echo begun; wait` };
  const { text, workspace } = await runCommand({ command: 'sh stubborn.sh', timeout_ms: 1000 }, { files });
  expect(text).toMatch(/^begun\n.*timed out after 1 s/s);
  expect(stillRunning(workspace.read('pids'))).toEqual([]);
});

test('a call returns when its shell exits, and what it left running ends with the conversation', async () => {
  const { text, workspace, conversation } = await runCommand({ command: 'sleep 60 & echo $! > pids; echo left' });
  expect(text).toBe('left\n[Exit code 0. What it left running is job 1.]');
  expect(stillRunning(workspace.read('pids'))).toHaveLength(1);
  await conversation.close();
  expect(stillRunning(workspace.read('pids'))).toEqual([]);
});

test('a job shows only its new output, and can be killed', async () => {
  const { results } = await stage([
    call('shell', { command: 'echo one; touch ready; exec sleep 60', background: true }),
    call('shell', { command: 'until [ -e ready ]; do sleep 0.02; done' }),
    call('job_output', { id: '1', wait_ms: 50 }),
    call('job_kill', { id: '1' }),
    call('job_output', { id: '9' }),
    'Done.',
  ]).run();
  expect(results.map(({ text }) => text)).toEqual([
    '[Running as job 1.]',
    '[Exit code 0.]',
    'one\n[Running as job 1.]',
    '[It was killed.]',
    'There is no job "9". The jobs of this conversation: 1.',
  ]);
});

test('long output keeps its start and end, and a private file holds all of it with keys masked', async () => {
  const workspace = createWorkspace({ '~/.local/state/troupe/output/old': '' });
  utimesSync(workspace.path('~/.local/state/troupe/output/old'), 0, 0);
  const command = `seq 50000; printf ${KEY.slice(0, 9)}; sleep 0.1; echo ${KEY.slice(9)}; printf sk-`;
  const { text } = await runCommand({ command }, { workspace, env: { OPENAI_API_KEY: KEY } });
  const file = /whole output is in (.*)\]/.exec(text)![1]!;
  expect(text).toMatch(/^1\n2\n.*\n50000\n\[secret\]\nsk-$/s);
  expect(text.length).toBeLessThan(31_000);
  expect(workspace.read(file)).toBe(`${Array.from({ length: 50_000 }, (_, n) => n + 1).join('\n')}\n[secret]\nsk-`);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(workspace.path('~/.local/state/troupe/output'))).toHaveLength(1);
});

test.each<[string, Sandbox['confine'] | undefined, boolean]>([
  ['is absent', undefined, false],
  ['throws', () => Promise.reject(new Error('No.')), false],
  ['fails to start', async () => ({ file: '/no/such/program', args: [] }), false],
  ['works', async (launch) => launch, true],
])('a command with a sandbox that %s', async (_, confine, runs) => {
  const plugins = confine ? [testPlugin('sandbox', (host) => host.add(sandboxSlot, () => ({ confine })))] : [];
  const { isError, workspace } = await runCommand(
    { command: 'touch marker' },
    { plugins, settings: { permissions: { sandbox: true } } },
  );
  expect([isError, workspace.exists('marker')]).toEqual([!runs, runs]);
});
