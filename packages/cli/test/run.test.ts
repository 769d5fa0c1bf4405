import { once } from 'node:events';
import { describe, expect, test } from '@jest/globals';
import { scripted, startTroupe, troupe } from '#test/cli';
import { call, createWorkspace } from '@troupejs/testing';

const write = call('write', { path: 'made.txt', content: 'x' });
function run(script, args: string[] = [], options = {}) {
  const workspace = createWorkspace();
  return troupe(workspace, ['run', ...scripted(workspace, script), ...args, 'Go.'], options);
}

describe('output', () => {
  test('the answer goes to stdout, and progress to stderr', async () => {
    expect(await run([call('list'), 'The answer.'])).toMatchObject({
      code: 0,
      stdout: 'The answer.\n',
      stderr: expect.stringContaining('● list'),
    });
  });

  test('json is the receipt', async () => {
    const usage = { input: 3, output: 2, cached: 1 };
    const { json } = await run(
      [write, { text: 'Done.', usage, costUsd: 0.5 }],
      ['--output', 'json', '--allow', 'write'],
    );
    expect(json()).toEqual({
      status: 'done',
      text: 'Done.',
      session: expect.any(String),
      durationMs: expect.any(Number),
      turns: 2,
      agent: 'troupe:default',
      model: expect.stringMatching(/^script\//),
      usage,
      totalUsage: usage,
      costUsd: 0.5,
      filesChanged: ['made.txt'],
      commands: [],
      denials: [],
      children: [],
    });
  });

  test('stream-json is one event a line, and piped input follows the prompt', async () => {
    const { stdout } = await run(['Done.'], ['-o', 'stream-json'], { input: '\uFEFFPiped.\n' });
    const events = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events.map(({ type }) => type)).toEqual([
      'run-start',
      'message',
      'message',
      'delta',
      'usage',
      'message',
      'run-end',
    ]);
    expect(events[1].message.content[0].text).toBe('Go.\n\nPiped.');
  });

  test.each(['text', 'json', 'stream-json'])(
    'no escape of a model or a tool reaches the terminal as %s',
    async (output) => {
      const hostile = 'a\x1b[2J\x1b]0;title\x07\x1bPq\x1b\\\x9b31m\r\bz';
      const { stdout, stderr } = await run(
        [{ text: hostile, calls: [{ name: hostile }, { name: 'read', input: { path: hostile } }] }, hostile],
        ['-o', output],
      );
      expect((stdout + stderr).match(/[^\P{Cc}\n]/gu)).toBeNull();
    },
  );
});

describe('exit codes', () => {
  test.each([
    [
      0,
      'a call that the ceiling refuses',
      [write, 'Done.'],
      ['--permission-mode', 'read-only'],
      'refused in read-only mode',
    ],
    [1, 'a provider that fails', [{ error: 'It is down.' }], [], 'failed: It is down.'],
    [
      3,
      "a child's call that needs approval",
      [call('delegate', { prompt: 'Go.' }), write, 'Done.'],
      [],
      'with --allow',
    ],
    [4, 'a limit', [call('list'), 'Done.'], ['--max-turns', '1'], 'limit of 1 turn'],
  ])('%i for %s', async (code, _, script, args, words) => {
    expect(await run(script, args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('130 for %s, with a receipt', async (signal) => {
    const workspace = createWorkspace();
    const { child, ended } = startTroupe(workspace, [
      'run',
      ...scripted(workspace, [{ delayMs: 20_000 }]),
      '-o',
      'stream-json',
      'Go.',
    ]);
    await once(child.stdout, 'data');
    child.kill(signal);
    expect(await ended).toMatchObject({ code: 130, stdout: expect.stringContaining('"status":"interrupted"') });
  });

  test.each([
    [['run', 'Go.'], {}, 'No model is configured'],
    [['run'], {}, 'There is no prompt'],
    [['run', '--agent', 'absent', 'Go.'], {}, 'agent "absent" not found'],
    [['run', '--agent', 'code-reveiw', 'Go.'], {}, 'Did you mean "code-review"?'],
    [['run', '-m', 'nowhere/model', 'Go.'], {}, 'No configured provider serves the model "nowhere/model"'],
    [['run', '--modle', 'x', 'Go.'], {}, 'Did you mean --model?'],
    [['run', '--max-cost', 'lots', 'Go.'], {}, 'Give dollars'],
    [['run', '--continue', 'Go.'], {}, 'No conversation has been saved'],
    [['run', '--plugin', 'absent-plugin', 'Go.'], {}, 'The plugin "absent-plugin" was not found'],
    [['run', 'Go.'], { 'troupe.config.json': '{ "model": ' }, 'troupe.config.json is broken'],
    [['run', 'Go.'], { '.trouperc.yaml': 'permisions: {}' }, 'Unrecognized key: "permisions"'],
  ])('2 and one message for %j in %j', async (args, files, words) => {
    const { code, stdout, stderr } = await troupe(createWorkspace(files), args);
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(words)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

test('a broken settings file is reported once', async () => {
  const workspace = createWorkspace({ '.claude/settings.json': '{ oops', 'opencode.json': '{ oops' });
  const { stderr } = await troupe(workspace, ['run', ...scripted(workspace, ['Done.']), 'Go.']);
  expect(stderr.match(/\S+(?= is not valid JSON)/g).sort()).toEqual(['opencode.json', 'settings.json']);
});

test.each([
  [{ agent: 'nobody' }, 'agent "nobody" not found, though a settings file names it as the default'],
  [{ permissions: { deny: ['shel'] } }, 'the deny rule "shel" under "permissions" in the configuration'],
])('a mistake in the configuration %j is traced to it', async (config, message) => {
  const workspace = createWorkspace({ 'troupe.config.json': config });
  const { code, stderr } = await troupe(workspace, ['run', ...scripted(workspace, ['Done.']), 'Go.']);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
