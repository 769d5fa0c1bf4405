import { mkdirSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { API_VERSION } from '@troupejs/core';
import { chosenModeSlot } from '@troupejs/kit/contracts';
import { createHarness, createWorkspace } from '@troupejs/testing';
import { scripted } from '#test/cli';
import { command } from '#test/command';
import sessions from '../src/index.ts';

const say = (workspace, prompt, ...flags) =>
  command(workspace, ['run', ...scripted(workspace, ['Noted.']), '-o', 'json', ...flags, prompt]);

test('a fork has the history and the limits, and its original stays as it was', async () => {
  const workspace = createWorkspace();
  const exported = async (id) => (await command(workspace, ['session', 'export', id, '--format', 'json'])).stdout;
  const first = await say(workspace, 'First.', '--session-id', 'nightly-build', '--permission-mode', 'read-only');
  expect(first.json().session).toBe('nightly-build');
  const original = await exported('nightly-build');

  await say(workspace, 'Second.', '-c', '--fork', '--session-id', 'nightly-build-2');
  const fork = await exported('nightly-build-2');
  expect(fork).toMatch(/First\.[^]*Second\./);
  expect(fork.match(/permission mode is [\w -]+/g)).toEqual(['permission mode is read-only']);
  expect(await exported('nightly-build')).toBe(original);
  expect((await command(workspace, ['session', 'list'])).stdout).toMatch(/^nightly-build-2 .*\nnightly-build /);
});

test('an id that is taken or malformed, and flags that do not go together, are refused', async () => {
  const workspace = createWorkspace();
  await say(workspace, 'First.', '--session-id', 'one');
  const other = { ...workspace, cwd: workspace.path('../other') };
  mkdirSync(other.cwd);
  for (const [place, flags, cause] of [
    [workspace, ['--session-id', 'one'], '--resume one'],
    [other, ['--session-id', 'one'], `in ${workspace.cwd}`],
    [workspace, ['--session-id', '../up'], 'cannot be the id'],
    [workspace, ['--session-id', ''], 'id'],
    [workspace, ['--session-id', 'last'], 'cannot be the id'],
    [workspace, ['--session-id', 'two', '-c'], 'add --fork'],
    [workspace, ['--fork'], '--resume ID or -c'],
  ]) {
    const { code, stdout, stderr } = await say(place, 'More.', ...flags);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(cause)]);
  }
});

test('a mode that was chosen during the last run comes back', async () => {
  const workspace = createWorkspace();
  let mode;
  const { run, conversation } = createHarness({
    plugins: [
      sessions,
      { name: 'chat', apiVersion: API_VERSION, setup: (host) => host.add(chosenModeSlot, () => () => mode) },
    ],
    script: ['Noted.'],
    workspace,
  });
  await run({ onEvent: () => (mode = 'read-only') });
  await conversation.close();
  await say(workspace, 'More.', '-c', '--agent', 'default');
  expect((await command(workspace, ['session', 'export', 'last', '--format', 'json'])).stdout).toContain(
    'permission mode is read-only',
  );
});
