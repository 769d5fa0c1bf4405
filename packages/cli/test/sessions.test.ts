import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { scripted, startTroupe, troupe } from '#test/cli';
import { call, createWorkspace } from '@troupejs/testing';

const model = [
  '--plugin',
  fileURLToPath(new URL('fixtures/busy-model.js', import.meta.url)),
  '--permission-mode',
  'full-access',
];
const resultsIn = ({ messages, children }) => [
  ...messages.filter(({ role }) => role === 'tool'),
  ...children.flatMap(resultsIn),
];
const [points] = fc.sample(fc.uniqueArray(fc.integer({ min: 2, max: 58 }), { minLength: 20, maxLength: 20 }), {
  seed: 7,
  numRuns: 1,
});

test.each(points)('killed at event %i, a run resumes with every finished result and repeats nothing', async (point) => {
  const workspace = createWorkspace({ 'ran.txt': '' });
  const { child, ended } = startTroupe(workspace, [
    'run',
    ...model,
    '-m',
    'busy/model',
    '-o',
    'stream-json',
    'Parent.',
  ]);
  let lines = 0;
  child.stdout.on('data', (chunk) => {
    if ((lines += String(chunk).split('\n').length - 1) >= point) child.kill('SIGKILL');
  });
  const { code, stdout } = await ended;
  expect(code).toBeNull();

  const resumed = await troupe(workspace, ['run', ...model, '--continue', '-o', 'json', 'Resumed.']);
  expect(resumed.json()).toMatchObject({ status: 'done', model: 'busy/model', commands: [] });
  const kept = resultsIn((await troupe(workspace, ['session', 'export', '--format', 'json'])).json());
  const events = stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  for (const {
    call: { id },
    result,
  } of events.filter(({ type }) => type === 'tool-end')) {
    expect(kept.find(({ callId }) => callId === id).content).toEqual(result.content);
  }
  const ran = workspace.read('ran.txt').split('\n');
  expect(ran).toEqual([...new Set(ran)]);
});

test('a session has one writer, and a command that a kill cut short is marked as interrupted', async () => {
  const workspace = createWorkspace();
  const flags = scripted(workspace, [call('shell', { command: 'sleep 3' }), 'Done.']);
  const { child, ended } = startTroupe(workspace, ['run', ...flags, '--permission-mode', 'full-access', 'Sleep.']);
  for (let seen = ''; !seen.includes('sleep 3');) seen += String((await once(child.stderr, 'data'))[0]);

  expect(await troupe(workspace, ['run', '-c', 'More.'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`open in process ${child.pid}`),
  });
  child.kill('SIGKILL');
  await ended;
  const { sessions } = (await troupe(workspace, ['session', 'list', '--json'])).json();
  expect(sessions).toMatchObject([{ agent: 'troupe:default', title: 'Sleep.' }]);
  const { stdout } = await troupe(workspace, ['session', 'show', sessions[0].id.slice(0, 8)]);
  expect(stdout).toMatch(
    /· interrupted ·.*> Sleep\.\n● shell sleep 3\n {2}✗ Interrupted: Troupe stopped while this call ran/s,
  );
});

test('resuming restores an fx profile, and never runs a namesake or a built-in in its place', async () => {
  const file = '~/.fx/agents/main/profile.json';
  const workspace = createWorkspace({ [file]: { description: 'Reads.', tools: ['read_file'] } });
  const flags = scripted(workspace, ['One.', 'Two.', 'Three.']);
  const resume = (...more: string[]) => troupe(workspace, ['run', ...flags, '-c', '-o', 'json', ...more, 'More.']);
  await troupe(workspace, ['run', ...flags, '--profile', 'main', 'Go.']);
  expect((await resume()).json()).toMatchObject({ agent: 'fx:main', status: 'done' });

  workspace.write({ [file]: '{' });
  expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining('not valid JSON') });
  rmSync(`${workspace.home}/.fx/agents`, { recursive: true });
  expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining('now means a built-in one') });
  expect((await resume('--agent', 'fx:main')).code).toBe(0);
});
