import { expect, test } from '@jest/globals';
import { scripted } from '#test/cli';
import { createWorkspace } from '@troupejs/testing';
import { calling, KEY, mockModel, openChat, openCodeAgent } from './support.ts';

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
  expect(screen).toMatch(/└─ . lead +Waiting for subagents.*\n +├─ . (left|right) .*\n +└─ . (left|right) /);
  expect(screen).toMatch(new RegExp(`\\? ${first} +Waiting for you +script.json · 1.2k tokens · \\ds`));

  await chat.answers(`default › lead › ${second} wants`, KEY.escape);
  expect(await chat.settles('All done.')).toContain(`✗ ${second} › bash touch ${second}.txt`);
  expect([workspace.exists(`${first}.txt`), workspace.exists(`${second}.txt`)]).toEqual([true, false]);
});

test('takes no answer from keys that were meant for the editor', async () => {
  const workspace = createWorkspace();
  const script = scripted(workspace, [{ ...calling('shell', { command: 'touch made' }), delayMs: 200 }, 'Over.']);
  const chat = await openChat(workspace, [...script, 'Go']);
  const typing = setInterval(() => chat.press('1'), 20);
  await chat.sees('$ touch made').finally(() => clearInterval(typing));
  chat.press('1');
  await chat.answers('$ touch made', KEY.escape);
  expect(await chat.settles('Over.')).toMatch(/❯ 1+\n/);
  expect(workspace.exists('made')).toBe(false);
});

test("opens a child's transcript, and stops that child alone", async () => {
  const workspace = createWorkspace(team);
  const wait = 'until [ -e go ]; do sleep 0.05; done';
  const script = scripted(workspace, {
    default: [{ calls: [delegate('left'), delegate('right')] }, 'All done.'],
    left: [{ text: 'I will take my time.', ...calling('bash', { command: 'sleep 60', description: 'x' }) }],
    right: [calling('bash', { command: wait, description: 'x' }), 'Right is over.'],
  });
  const chat = await openChat(workspace, [...script, '--trust', '--permission-mode', 'full-access', 'Go']);
  expect(await chat.sees(/left +bash sleep 60/)).not.toContain('take my time');
  chat.press(KEY.ctrl('t'));
  const [, number = ''] = /(\d)\. left/.exec(await chat.sees(/\d\. left +running/)) ?? [];
  chat.press(number);
  await chat.sees(/default › left +running[^]*I will take my time[^]*x stops it/);
  chat.press('x');
  await chat.sees(/default › left +interrupted/);
  chat.press(KEY.escape);
  await chat.sees(/right +bash until/);
  workspace.write({ go: '' });
  expect(await chat.settles('All done.')).toContain('Right is over.');
  expect(chat.all).toContain('The user stopped this subagent.');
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
  await chat.answers('Scroll up to read them all', '3');
  for (let index = 0; index < 60; index++) expect(chat.all).toContain(` echo line${index}\n`);
  expect(chat.all).toContain('echo safe\\u{202e}\\u{200b}');
  await chat.answers('do instead?', 'Too long to read', KEY.enter);

  await chat.answers('$ echo x >> count', '2');
  expect(sent(1)).toContain('The user refused: Too long to read');
  expect(await chat.answers('wants to change files', '1')).toMatch(/1 - old\n +1 \+ new/);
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
