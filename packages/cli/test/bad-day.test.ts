import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from '@jest/globals';
import { cleanEnvironment, CLI, scripted, troupe } from '#test/cli';
import { createWorkspace } from '@troupejs/testing';

const FULL_ACCESS = ['--permission-mode', 'full-access'];
const call = (name, input) => ({ name, input });

/** Runs the CLI as `"$@"` in a line of shell. */
async function inShell(workspace, line, args) {
  const child = spawn('bash', ['-c', line, 'bash', process.execPath, CLI, ...args], {
    cwd: workspace.cwd,
    env: cleanEnvironment(workspace),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [[code], stdout, stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { code, stdout, stderr };
}

describe('when no file may grow past 16 KiB', () => {
  const limited = 'ulimit -f 16; exec "$@"';

  test('the run stops before a step that it cannot record, and resumes with all that it had', async () => {
    const workspace = createWorkspace({ 'small.txt': 'first result', 'large.txt': 'line of text\n'.repeat(1500) });
    const turns = [
      call('read', { path: 'small.txt' }),
      call('read', { path: 'large.txt' }),
      call('write', { path: 'late', content: '' }),
    ];
    const flags = [...scripted(workspace, [...turns.map((each) => ({ calls: [each] })), 'Done.']), ...FULL_ACCESS];

    const stopped = await inShell(workspace, limited, ['run', ...flags, 'Go']);
    expect(stopped).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Cannot save the session.*Free some space/),
    });
    expect(workspace.exists('late')).toBe(false);
    expect(await inShell(workspace, 'ulimit -f 0; exec "$@"', ['run', ...flags, 'Not saved'])).toMatchObject({
      code: 1,
    });
    expect(await troupe(workspace, ['run', '--continue', ...flags, 'Go on'])).toMatchObject({
      code: 0,
      stdout: 'Done.\n',
    });
    expect((await troupe(workspace, ['session', 'export'])).stdout).toContain('first result');
  });

  test('an edit that cannot be saved leaves the file whole', async () => {
    const before = `old\n${'line of text\n'.repeat(2000)}`;
    const workspace = createWorkspace({ 'large.txt': before });
    const calls = [
      call('read', { path: 'large.txt', limit: 1 }),
      call('edit', { path: 'large.txt', old_string: 'old', new_string: 'new' }),
    ];
    const { stderr } = await inShell(workspace, limited, [
      'run',
      ...scripted(workspace, [{ calls }, 'Done.']),
      ...FULL_ACCESS,
      'Go',
    ]);
    expect(stderr).toMatch(/! edit: .*too large/);
    expect(workspace.read('large.txt')).toBe(before);
    expect(readdirSync(workspace.cwd)).toEqual(['large.txt']);
  });
});

test('an answer that cannot be printed is an error, and is still in the session', async () => {
  const workspace = createWorkspace();
  const ended = await inShell(workspace, 'exec "$@" >/dev/full', [
    'run',
    ...scripted(workspace, ['The answer.']),
    'Go',
  ]);
  expect(ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/cannot write the output.*no space/) });
  expect((await troupe(workspace, ['session', 'export'])).stdout).toContain('The answer.');
});

test('once nobody reads the output, the run stops quietly', async () => {
  const workspace = createWorkspace();
  const [look, write] = [call('list', {}), call('write', { path: 'late', content: '' })];
  const script = [{ delayMs: 300, calls: [look] }, { delayMs: 5000, calls: [write] }, 'Done.'];
  const args = ['run', '-o', 'stream-json', ...scripted(workspace, script), ...FULL_ACCESS, 'Go'];
  const ended = await inShell(workspace, '"$@" | head -1; exit ${PIPESTATUS[0]}', args);
  expect(ended).toMatchObject({ code: 130, stderr: expect.not.stringMatching(/EPIPE|\n +at /) });
  expect(workspace.exists('late')).toBe(false);
});

test('20 runs at once in one project each keep their own session', async () => {
  const workspace = createWorkspace();
  const append = call('shell', { command: 'echo ran >> shared.txt' });
  const flags = [...scripted(workspace, [{ calls: [append] }, 'Done.']), ...FULL_ACCESS];
  const titles = Array.from({ length: 20 }, (_, index) => `Run ${index}`);
  const ended = await Promise.all(titles.map((title) => troupe(workspace, ['run', ...flags, title])));
  expect(ended.map(({ code, stdout }) => [code, stdout])).toEqual(titles.map(() => [0, 'Done.\n']));
  expect(workspace.read('shared.txt')).toBe('ran\n'.repeat(20));
  const { sessions } = (await troupe(workspace, ['session', 'list', '--json'])).json();
  expect(new Set(sessions.map(({ title }) => title))).toEqual(new Set(titles));
}, 60_000);

test.each([
  ['all report where the width allows it', { maxWidth: 100 }, 100, 'limits.maxSubagents'],
  ['are refused by name beyond the usual width', {}, 20, 'limits.maxWidth'],
])('more than 100 subagents in one turn %s', async (_, limits, count, refusal) => {
  const workspace = createWorkspace({
    '~/.config/troupe/config.json': { limits },
    '.claude/agents/worker.md': '---\nname: worker\ndescription: Works.\n---\nWork.',
  });
  const calls = Array.from({ length: 101 }, (__, index) =>
    call('delegate', { agent: 'worker', prompt: `Item ${index}` }),
  );
  const flags = scripted(workspace, { '*': [{ calls }, 'Done.'], worker: [{ delayMs: 200, text: 'Worked.' }] });
  const { code, json, stderr } = await troupe(workspace, ['run', '-o', 'json', ...flags, 'Go']);
  expect([code, stderr]).toEqual([0, '']);
  expect(json().children.map((child) => child.text)).toEqual(Array.from({ length: count }, () => 'Worked.'));
  expect((await troupe(workspace, ['session', 'export'])).stdout).toContain(refusal);
});
