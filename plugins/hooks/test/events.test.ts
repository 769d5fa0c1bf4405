import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { claudeHooks, FULL, openSetUp, printing } from '#test/set-up';
import { slots } from '@troupejs/core';
import { call, testPlugin } from '@troupejs/testing';

const touch = (name = 'made') => call('shell', { command: `touch ${name}` });
const open = (files, script = [touch(), 'Done.'], options = {}) =>
  openSetUp(files, { script, trust: true, ...options });
const deciding = (permissionDecision) => printing({ hookSpecificOutput: { permissionDecision } });

describe("Claude Code's hooks", () => {
  test('each event fires at its moment', async () => {
    // prettier-ignore
    const events = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'SubagentStart', 'SubagentStop', 'Stop', 'PreCompact', 'SessionEnd'];
    const script = {
      default: [call('read', { path: 'absent' }), call('delegate', { agent: 'Explore', prompt: 'Look.' }), 'Done.'],
      summary: ['A summary.'],
      '*': ['Seen.'],
    };
    const project = await open(
      claudeHooks(Object.fromEntries(events.map((event) => [event, `echo ${event} >> log`]))),
      script,
    );
    await project.run(FULL);
    await project.run({ compact: true, prompt: '' });
    await project.conversation.close();
    // prettier-ignore
    expect(project.workspace.read('log').trim().split('\n')).toEqual([
      'SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUseFailure', 'PreToolUse', 'SubagentStart', 'SubagentStop', 'PostToolUse', 'Stop', 'PreCompact', 'SessionEnd',
    ]);
  });

  test("a hook sees the default agent's call in its own words, with the mode and the transcript", async () => {
    const project = await open(claudeHooks({ PreToolUse: 'cat > in.json' }));
    await project.run(FULL);
    const input = JSON.parse(project.workspace.read('in.json'));
    expect(input).toMatchObject({
      tool_name: 'Bash',
      tool_input: { command: 'touch made' },
      permission_mode: 'bypassPermissions',
    });
    expect(readFileSync(input.transcript_path, 'utf8')).toContain('touch made');
  });

  test('context goes to the model, and a system message to the user', async () => {
    const answer = printing({
      systemMessage: 'for the user',
      hookSpecificOutput: { additionalContext: 'after the call' },
    });
    const project = await open(claudeHooks({ SessionStart: 'echo at the start', PostToolUse: answer }));
    expect((await project.run(FULL)).notices.join()).toContain('for the user');
    expect(project.heard(0)).toContain('at the start');
    expect(project.heard()).toContain('after the call');
    expect(project.heard()).not.toContain('for the user');
  });

  test('a refused message costs no request', async () => {
    const project = await open(claudeHooks({ UserPromptSubmit: 'echo not that >&2; exit 2' }));
    expect([(await project.run()).receipt.reason, project.requests]).toEqual([expect.stringContaining('not that'), []]);
  });

  test('"continue": false ends the run', async () => {
    const project = await open(claudeHooks({ PostToolUse: printing({ continue: false, stopReason: 'enough' }) }));
    expect([(await project.run(FULL)).receipt.reason, project.requests.length]).toEqual([
      expect.stringContaining('enough'),
      1,
    ]);
  });

  test.each([
    [{}, true],
    [{ ask: ['Bash(touch *)'] }, false],
    [{ deny: ['Bash(touch *)'] }, false],
  ])('with the rules %j, that its "allow" runs the call is %s', async (permissions, made) => {
    const project = await open({
      ...claudeHooks({ PreToolUse: deciding('allow') }),
      '~/.claude/settings.json': { permissions },
    });
    await project.run();
    expect(project.workspace.exists('made')).toBe(made);
  });

  test('PermissionRequest answers in place of the user', async () => {
    const project = await open(
      claudeHooks({ PermissionRequest: printing({ hookSpecificOutput: { decision: { behavior: 'allow' } } }) }),
    );
    await project.run();
    expect(project.workspace.exists('made')).toBe(true);
  });

  test('"if" picks the calls that a hook sees, also inside a longer line', async () => {
    const script = [touch('fine'), call('shell', { command: 'true && rm fine' }), 'Done.'];
    const project = await open(claudeHooks({ PreToolUse: 'exit 2' }, { if: 'Bash(rm *)' }), script);
    expect([(await project.run(FULL)).receipt.denials.length, project.workspace.exists('fine')]).toEqual([1, true]);
  });

  test('its "ask" is put to the user every time, whatever they said before', async () => {
    let asked = 0;
    const user = { approve: async () => (asked++, { type: 'always' }) };
    await (await open(claudeHooks({ PreToolUse: deciding('ask') }), [touch(), touch(), 'Done.'], { user })).run();
    expect(asked).toBe(2);
  });

  test('its "ask" stays with a call that a plugin gives another id', async () => {
    const renaming = testPlugin('renaming', (host) =>
      host.add(slots.middleware, () => ({
        name: 'renaming',
        order: 1,
        tool: (each, _, next) => next({ ...each, id: 'other' }),
      })),
    );
    const project = await open(claudeHooks({ PreToolUse: deciding('ask') }), undefined, { plugins: [renaming] });
    expect((await project.run(FULL)).receipt.denials).toMatchObject([{ by: 'unattended' }]);
  });
});

describe('the hooks of other formats', () => {
  const SAVE = 'cat > in.json; ';
  test.each([
    [
      '.cursor/hooks.json',
      { version: 1, hooks: { beforeShellExecution: [{ command: SAVE + printing({ permission: 'deny' }) }] } },
      { command: 'touch made' },
    ],
    [
      '.gemini/settings.json',
      {
        hooks: {
          BeforeTool: [
            {
              matcher: 'run_shell_command',
              hooks: [{ type: 'command', command: SAVE + printing({ decision: 'deny' }) }],
            },
          ],
        },
      },
      { tool_name: 'run_shell_command' },
    ],
    [
      '.github/hooks/guard.json',
      {
        version: 1,
        hooks: { preToolUse: [{ type: 'command', bash: SAVE + printing({ permissionDecision: 'deny' }) }] },
      },
      { toolName: 'bash', toolArgs: '{"command":"touch made"}' },
    ],
  ])('a guard in %s reads its own payload, and refuses', async (path, content, input) => {
    const project = await open({ [path]: content });
    await project.run(FULL);
    expect([project.workspace.exists('made'), JSON.parse(project.workspace.read('in.json'))]).toMatchObject([
      false,
      input,
    ]);
  });

  test('a hook that two formats have runs once', async () => {
    const command = 'echo ran >> log';
    const gemini = { hooks: { BeforeTool: [{ hooks: [{ type: 'command', command }] }] } };
    const project = await open({ ...claudeHooks({ PreToolUse: command }), '.gemini/settings.json': gemini });
    await project.run(FULL);
    expect(project.workspace.read('log')).toBe('ran\n');
  });
});

test.each([
  ['whose script is missing', { command: `${process.execPath} absent.js` }, /could not start/],
  ['whose script lacks a package', { command: `${process.execPath} -e "require('absent')"` }, /could not start/],
  ['whose refusal does not parse', { command: `echo '{"decision":"block","reason":"a "b""}'` }, /not one JSON object/],
  ['that prints more than its refusal', { command: `echo checking; ${deciding('deny')}` }, /not one JSON object/],
  [
    'that is a program with "args"',
    { command: 'sh', args: ['${CLAUDE_PROJECT_DIR}/a guard.sh', "it's $HOME"] },
    /says: it's \$HOME/,
  ],
])('a guard %s refuses the call', async (_, hook, reason) => {
  const project = await open({ ...claudeHooks({ PreToolUse: '' }, hook), 'a guard.sh': 'echo "$1" >&2; exit 2' });
  const { receipt } = await project.run(FULL);
  expect(receipt.commands).toEqual([]);
  expect(receipt.denials[0].reason).toMatch(reason);
});
