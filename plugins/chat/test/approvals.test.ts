import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { scripted } from '#test/cli';
import { createWorkspace } from '@troupejs/testing';
import { calling, KEY, mockModel, openChat, openCodeAgent, WAIT } from './support.ts';

const delegate = (agent: string) => ({ name: 'delegate', input: { agent, prompt: `Work, ${agent}.` } });
const task = (agent: string) => ({ name: 'task', input: { subagent_type: agent, description: 'x', prompt: 'Work.' } });
const team = {
  '.opencode/agent/lead.md': openCodeAgent('subagent', 'permission: { task: allow }'),
  '.opencode/agent/left.md': openCodeAgent('subagent'),
  '.opencode/agent/right.md': openCodeAgent('subagent'),
};

test('puts two approvals that arrive at once from nested children one after the other', async () => {
  const workspace = createWorkspace(team);
  const usage = { input: 1200, output: 34 };
  const script = scripted(workspace, {
    default: [{ calls: [delegate('lead')] }, 'All done.'],
    lead: [{ calls: [task('left'), task('right')] }, 'Both reported.'],
    left: [{ ...calling('bash', { command: 'touch left.txt', description: 'x' }), usage }, 'Left is over.'],
    right: [{ ...calling('bash', { command: 'touch right.txt', description: 'x' }), usage }, 'Right is over.'],
  });
  const chat = await openChat(workspace, [...script, '--trust', 'Go'], { rows: 40 });

  const screen = await chat.answers('wants to run a command', KEY.enter);
  const first = /default › lead › (left|right) wants/.exec(screen)?.[1];
  const second = first === 'left' ? 'right' : 'left';
  expect(screen).toContain(`$ touch ${first}.txt`);
  expect(screen).toMatch(/Its task: Work\.[^]*4\. Refuse, and stop\n +› +or refuse, and type/);
  expect(screen).toMatch(/└─ . lead +Work, lead\..*2 calls.*\n +Waiting for subagents\n +├─ . (left|right) /);
  expect(screen).toMatch(
    new RegExp(`\\? ${first} +Work. +script.json · 1 call · 1.2k tokens · \\ds\n.*Waiting for you`),
  );

  await chat.answers(`default › lead › ${second} wants`, 'Not you', KEY.enter);
  expect(await chat.settles('All done.')).toContain(`✗ ${second} › bash touch ${second}.txt`);
  expect([workspace.exists(`${first}.txt`), workspace.exists(`${second}.txt`)]).toEqual([true, false]);
});

test('no text approves: it is the reason, or stays the message that it was', async () => {
  const workspace = createWorkspace();
  const replies = ['no', 'n', 'only keep 2 of them', '2 files only', 'you should not', 'yes, but later'];
  const touch = calling('shell', { command: 'touch made' });
  const { env, sent } = await mockModel(workspace, [...Array(8).fill(touch), { text: 'Over.' }]);
  const chat = await openChat(workspace, ['Go'], { env, columns: 80, rows: 24 });
  const refusals = (count: number) => chat.sees(() => chat.all.split('Refused').length > count);
  for (const [index, reply] of replies.entries()) {
    await chat.answers('$ touch made', reply, KEY.enter);
    await refusals(index + 1);
    if (reply.length > 2) continue;
    await chat.settles('Stopped. Say what to do instead.');
    chat.send('Again');
  }
  await chat.sees(() => sent().includes('The user refused: yes, but later'));
  expect(sent()).toContain('The user refused: only keep 2 of them');

  // This begins before the question takes keys, and goes on after it does.
  await chat.sees('$ touch made');
  chat.press('And then ');
  await chat.answers('› And then', '2', KEY.enter, KEY.enter);
  await chat.answers('next turn: And then 2', KEY.enter, '1', '\x7f', KEY.enter, 'x');
  await chat.answers('› x', '\x7f', 'Not this', KEY.enter);
  await refusals(7);
  expect(workspace.exists('made')).toBe(false);
  await chat.answers('$ touch made', 'y', KEY.enter);
  await chat.settles('Over.');
  expect([workspace.exists('made'), sent()]).toEqual([true, expect.stringContaining('And then 2')]);
});

test('a usual fix takes two approvals, and /permissions shows and removes what they added', async () => {
  const workspace = createWorkspace({ 'src/a.js': 'a', 'src/b.js': 'a', 'test/c.js': 'a', Makefile: 'test:\n' });
  execFileSync('git', ['init', '-q'], { cwd: workspace.cwd });
  const paths = ['src/a.js', 'src/b.js', 'test/c.js'];
  const shell = (command: string) => calling('shell', { command });
  const script = scripted(workspace, [
    shell('git status --short && ls src'),
    { calls: paths.map((path) => ({ name: 'read', input: { path } })) },
    { calls: paths.map((path) => ({ name: 'edit', input: { path, old_string: 'a', new_string: 'b' } })) },
    ...['make test 2>&1 | tail -5', 'make test -s', 'git diff'].map(shell),
    'Mended.',
  ]);
  const chat = await openChat(workspace, [...script, 'Go'], { columns: 80, rows: 24 });
  expect(await chat.answers('edits in this folder', '2', KEY.enter)).toContain('wants to change files (1 of 3)');
  await chat.answers('in this project: make test *', KEY.down, KEY.down, KEY.enter);
  await chat.settles('Mended.');
  expect([chat.all.includes('Refused'), ...paths.map((path) => workspace.read(path))]).toEqual([false, 'b', 'b', 'b']);
  expect(chat.output.split('\x07')).toHaveLength(3);
  expect(chat.output).toContain('\x1b]0;Needs you · Troupe');

  chat.send('/permissions deny read(.env)');
  await chat.answers('kept?', '1');
  chat.send('/permissions');
  expect(await chat.answers('Remove a rule', '6')).toMatch(
    /deny +read\(\.env\) +this conversation\n +allow +shell\(make test \*\) +saved for this project\n +allow +write\(\*\*\)/,
  );
  await chat.answers('Remove which rule?', '2');
  await chat.sees('Removed: allow shell(make test *).');
});

test('a change of mode binds the next call of a running subagent, and settles an open approval', async () => {
  const workspace = createWorkspace(team);
  const bash = (command: string) => calling('bash', { command, description: 'x' });
  const script = scripted(workspace, {
    default: [{ calls: [delegate('left')] }, 'All done.'],
    left: [bash(WAIT), bash('touch first'), bash('touch second'), 'Left is over.'],
  });
  const chat = await openChat(workspace, [...script, '--trust', '--permission-mode', 'full-access', 'Go']);
  await chat.sees('bash until');
  chat.press(KEY.shiftTab);
  await chat.sees('full-access · next: plan');
  chat.send('/permissions ask');
  await chat.sees('from the next call');
  workspace.write({ go: '' });
  await chat.answers('$ touch first', KEY.ctrl('p'));
  await chat.answers('1. read-only', '1');
  await chat.settles('All done.');
  expect([workspace.exists('first'), workspace.exists('second')]).toEqual([false, false]);
});

test("opens a child's transcript, and stops that child alone", async () => {
  const workspace = createWorkspace(team);
  const script = scripted(workspace, {
    default: [{ calls: [delegate('left'), delegate('right')] }, 'All done.'],
    left: [{ text: 'I will take my time.', ...calling('bash', { command: 'sleep 60', description: 'x' }) }],
    right: [calling('bash', { command: WAIT, description: 'x' }), 'Right is over.'],
  });
  const chat = await openChat(workspace, [...script, '--trust', '--permission-mode', 'full-access', 'Go']);
  expect(await chat.sees(/left +Work, left.*\n.*bash sleep 60/)).not.toContain('take my time');
  chat.press(KEY.ctrl('t'));
  const [, number = ''] = /(\d)\. left/.exec(await chat.sees(/\d\. left +running/)) ?? [];
  chat.press(number);
  await chat.sees(/left +running[^]*I will take my time[^]*x stops it/);
  chat.press('x');
  await chat.sees(/left +interrupted/);
  chat.press(KEY.escape);
  await chat.sees(/right +Work, right.*\n.*bash until/);
  workspace.write({ go: '' });
  expect(await chat.settles('All done.')).toContain('Right is over.');
  expect(chat.all.split('The user stopped this subagent.')).toHaveLength(2);
});

test('shows the whole command or diff, and takes "always" or a refusal with its reason', async () => {
  const workspace = createWorkspace({ 'a.txt': 'old\n' });
  const long = [...Array.from({ length: 60 }, (_, index) => `echo line${index}`), 'echo safe\u202e\u200b'].join('\n');
  const { env, sent } = await mockModel(workspace, [
    calling('shell', { command: long }),
    calling('shell', { command: 'echo x >> count' }),
    calling('shell', { command: 'echo x >> count' }),
    calling('read', { path: 'a.txt' }),
    calling('write', { path: 'a.txt', content: 'new\n' }),
    { text: 'Over.' },
  ]);
  const chat = await openChat(workspace, ['Go'], { env, columns: 80, rows: 24 });
  expect(await chat.answers('Lines 1 to', KEY.pageDown.repeat(9))).toContain('$ echo line0');
  await chat.sees('echo safe\\u{202e}\\u{200b}');
  chat.press(KEY.ctrl('o'));
  await chat.sees(/The whole conversation[^]*echo line59/);
  chat.press(KEY.escape);
  await chat.answers('pgdn', 'Too long to read', KEY.enter);

  await chat.answers('$ echo x >> count', '2', KEY.enter);
  expect(sent(1)).toContain('The user refused: Too long to read');
  expect(await chat.answers('wants to change files', '1', KEY.enter)).toMatch(/1 - old\n +1 \+ new/);
  await chat.settles('Over.');
  expect([workspace.read('count'), workspace.read('a.txt')]).toEqual(['x\nx\n', 'new\n']);
});

test("asks an agent's questions, and shows its plan", async () => {
  const workspace = createWorkspace();
  const options = [{ label: 'Red', description: 'warm' }, { label: 'Green' }, { label: 'Blue' }];
  const questions = [
    { question: 'One colour?', options },
    { question: 'Several?', options, multiple: true },
    { question: 'Why?' },
  ];
  const { env, sent } = await mockModel(workspace, [
    calling('ask_user', { questions }),
    calling('plan', { plan: '1. Paint the shed' }),
    { text: 'Over.' },
  ]);
  const chat = await openChat(workspace, ['Go'], { env });
  expect(await chat.answers('One colour?', KEY.down, KEY.enter)).toContain('default asks (1 of 3)');
  await chat.answers('Several?', ' ', KEY.down, KEY.down, ' ', KEY.enter);
  await chat.answers('Why?', 'Taste', KEY.enter);
  expect(await chat.settles('Over.')).toMatch(/● Plan\n\n +1\. Paint the shed/);
  expect(sent()).toContain('Answer: Green\\n\\nSeveral?\\nAnswer: Red, Blue\\n\\nWhy?\\nAnswer: Taste');
});
