import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, renameSync, statSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { call, createWorkspace } from '@troupejs/testing';
import { cleanEnvironment, CLI, scripted, startTroupe } from '#test/cli';
import { command } from '#test/command';
import { commands, shell, stage, stateOf, STORE } from './support.ts';

const everythingIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const sizeOf = (folder) => everythingIn(folder).reduce((sum, path) => sum + statSync(path).size, 0);
const runOf = (workspace, script) => [
  'run',
  ...scripted(workspace, script),
  '--permission-mode',
  'full-access',
  '-o',
  'json',
  'Go.',
];

test('only the user can read the store', async () => {
  const { run, session, workspace } = stage({ files: { a: '' }, script: commands('rm a') });
  await run();
  await session('undo');
  const modes = new Set(everythingIn(workspace.path(`${STORE}/..`)).map((path) => statSync(path).mode & 0o777));
  expect(modes).toEqual(new Set([0o600, 0o700]));
});

test('a folder with too much in it gets one warning, and its commands run', async () => {
  const cases = [
    [{ files: { a: '', b: '', c: '' }, settings: { maxFiles: 2 } }, 'more than 2 files'],
    [{ files: { a: 'x'.repeat(600_000) }, settings: { maxMegabytes: 1 } }, 'more than 0.5 MiB'],
    [{ cwd: '~' }, "Start Troupe in a project's folder"],
  ];
  for (const [options, cause] of cases) {
    const { run, session, workspace } = stage({
      ...options,
      script: [shell('touch x'), ...commands('touch y', 'touch z')],
    });
    expect([...(await run()).notices, ...(await run()).notices]).toEqual([expect.stringContaining(cause)]);
    expect(await session('undo')).toMatchObject({ code: 1, stdout: expect.stringContaining(cause) });
    expect(workspace.exists(`${options.cwd ?? '.'}/z`)).toBe(true);
    expect(sizeOf(workspace.path(STORE))).toBeLessThan(100_000);
  }
});

test('a store that cannot be written does not stop the run', async () => {
  const { run } = stage({
    files: { '~/.local/state/troupe/undo': '' },
    script: [shell('touch a'), ...commands('touch b')],
  });
  const { receipt, notices, results } = await run();
  expect([receipt.status, results.map(({ isError }) => isError)]).toEqual(['done', [false, false]]);
  expect(notices).toEqual([expect.stringContaining('cannot be undone')]);
});

test("the oldest records make room, and never the current conversation's", async () => {
  const workspace = createWorkspace();
  const settings = { maxMegabytes: 1 };
  const fill = 'head -c 200000 /dev/urandom > f';
  const [kept, ...others] = [1, 2, 3].map(() => stage({ workspace, settings, script: commands(fill, fill) }));
  await kept.run();
  for (const { run } of others) await run();
  await kept.run();
  expect(sizeOf(workspace.path(STORE))).toBeLessThan(2 ** 20);
  expect(await others[0].session('undo')).toMatchObject({ code: 1, stdout: expect.stringContaining('no longer kept') });
  expect((await kept.session('undo')).code).toBe(0);
  expect((await kept.session('undo')).stdout).not.toContain('no longer kept');
});

test('a conversation that fills the store alone stops being recorded', async () => {
  const script = [...Array.from({ length: 9 }, () => shell('head -c 200000 /dev/urandom > f')), 'Done.'];
  const { run, workspace } = stage({ settings: { maxMegabytes: 1 }, script });
  expect((await run()).notices).toEqual([expect.stringContaining('has reached 1 MiB')]);
  expect(sizeOf(workspace.path(STORE))).toBeLessThan(2 ** 20);
});

test('a damaged copy is never written out, and a damaged baseline is made again', async () => {
  const { run, session, workspace } = stage({ files: { a: 'one', b: 'two' }, script: commands('rm a', 'rm b') });
  await run();
  for (const path of everythingIn(workspace.path(STORE)).filter((each) => each.endsWith('contents')))
    writeFileSync(path, '?');
  await run();
  await session('undo');
  expect(await session('undo')).toMatchObject({ code: 1, stdout: expect.stringMatching(/Left alone: a .*damaged/) });
  expect([workspace.exists('a'), workspace.read('b')]).toEqual([false, 'two']);
});

test('an undo that is killed is finished by the next, which keeps what the user did meanwhile', async () => {
  const files = Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`f${n}`, `${n}\n\n\n`]));
  const workspace = createWorkspace(files);
  const before = stateOf(workspace.cwd);
  await command(workspace, runOf(workspace, commands("perl -pi -e 's/\\d+/x/' f*")));
  const { child, ended } = startTroupe(workspace, ['session', 'undo']);
  const watcher = watch(workspace.cwd, (_, name) => name.startsWith('f') && child.kill('SIGKILL'));
  await ended.finally(() => watcher.close());
  const wasCutShort = workspace.read('f99').startsWith('x');
  appendFileSync(workspace.path('f99'), 'mine\n');
  const { code, stdout } = await command(workspace, ['session', 'undo']);
  // On a very busy machine the signal may come too late.
  expect(stdout).toMatch(wasCutShort ? 'Finished the undo of "Go."' : /undo/);
  expect([code, stateOf(workspace.cwd)]).toEqual([0, { ...before, f99: `${before.f99}mine\n` }]);
});

test('an undo that the system refuses is finished by the next, before any earlier message', async () => {
  const workspace = createWorkspace({ large: 'x'.repeat(200_000), small: '' });
  await command(workspace, runOf(workspace, commands('touch first')));
  await command(workspace, [...runOf(workspace, commands('rm large small')), '-c']);
  const limited = ['-c', 'trap "" XFSZ; ulimit -f 100; exec "$@"', 'sh', process.execPath, CLI, 'session', 'undo'];
  const { status, stdout } = spawnSync('sh', limited, { cwd: workspace.cwd, env: cleanEnvironment(workspace) });
  expect([status, String(stdout)]).toEqual([1, expect.stringMatching(/Left alone: large.*\n.*undo again to finish/)]);
  expect((await command(workspace, ['session', 'undo'])).code).toBe(0);
  expect([readdirSync(workspace.cwd), workspace.read('large').length]).toEqual([['first', 'large', 'small'], 200_000]);
});

test('a command that Troupe did not outlive is owned up to', async () => {
  const workspace = createWorkspace();
  const { child, ended } = startTroupe(workspace, runOf(workspace, [shell('touch a'), shell('touch b; sleep 1')]));
  const watcher = watch(workspace.cwd, (_, name) => name === 'b' && child.kill('SIGKILL'));
  await ended.finally(() => watcher.close());
  expect((await command(workspace, ['session', 'undo'])).stdout).toContain('The end of a call was not recorded');
  expect(readdirSync(workspace.cwd)).toEqual(['b']);
});

test('it follows a renamed folder, and records nothing when it is switched off', async () => {
  const workspace = createWorkspace();
  await command(workspace, runOf(workspace, [call('write', { path: 'd/a', content: '' }), 'Done.']));
  const moved = { ...workspace, cwd: `${workspace.cwd}-new` };
  renameSync(workspace.cwd, moved.cwd);
  await command(moved, ['session', 'undo']);
  expect(readdirSync(moved.cwd)).toEqual([]);

  const off = createWorkspace({ '~/.config/troupe/config.json': { plugins: { undo: false } } });
  expect((await command(off, runOf(off, commands('touch a')))).json().filesChanged).toEqual([]);
  expect([off.exists('a'), off.exists(STORE)]).toEqual([true, false]);
});
