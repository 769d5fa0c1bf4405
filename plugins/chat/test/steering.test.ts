import { expect, test } from '@jest/globals';
import { scripted } from '#test/cli';
import { createWorkspace } from '@troupejs/testing';
import { calling, KEY, mockModel, openChat, openCodeAgent, WAIT } from './support.ts';

const FREE = ['--permission-mode', 'full-access'];
const SMALL = { columns: 80, rows: 24 };
const stalling = (text: string) => ({ text, fault: 'stall' }) as const;

test('a message in mid-run reaches the next turn, and one queued with Tab waits for the end', async () => {
  const workspace = createWorkspace({ 'notes.txt': 'the notes' });
  const turns = [calling('shell', { command: WAIT }), { text: 'One.' }, { text: 'Two.' }];
  const { env, sent } = await mockModel(workspace, turns);
  const chat = await openChat(workspace, [...FREE, 'Start'], { env, ...SMALL });
  await chat.sees('shell until');
  chat.send('Use @notes.txt');
  chat.press('Afterwards', KEY.tab);
  chat.press('Not this', KEY.tab);
  await chat.sees('next turn: Use @notes.txt\n  queued: Afterwards\n  queued: Not this');
  chat.press(KEY.up);
  await chat.sees('❯ Not this');
  workspace.write({ go: '' });
  await chat.settles('Two.');
  expect(chat.all).toMatch(/❯ Use @notes.txt\n\n● One\.\n\n❯ Afterwards\n\n● Two\./);
  expect(sent(1)).toMatch(/"role":"tool".*Use @notes\.txt.*the notes/);
  expect([sent(1).includes('Afterwards'), sent(2).includes('Not this')]).toEqual([false, false]);
});

test('Esc keeps a partial answer, sends what waits as one message, and takes back an unanswered one', async () => {
  const workspace = createWorkspace();
  const turns = [
    stalling('So **far** so good, and'),
    stalling('Still going on and on'),
    stalling(''),
    { text: 'Over.' },
  ];
  const { env, sent, server } = await mockModel(workspace, turns);
  const chat = await openChat(workspace, ['Start'], { env });
  await chat.sees('● So far');
  chat.send('First this');
  chat.press('Then that', KEY.tab);
  await chat.sees('queued: Then that');
  chat.press(KEY.escape);
  expect(await chat.sees('● Still')).toMatch(/! Interrupted\.\n\n❯ First this\n\n  Then that/);
  expect(sent()).toMatch(/"assistant".*So \*\*far\*\*.*Interrupted here.*First this\\n\\nThen that/);

  chat.send('An abandoned order');
  await chat.sees('next turn: An abandoned order');
  chat.press(KEY.ctrl('c'));
  await chat.settles('❯ An abandoned order\n─');
  chat.press(KEY.enter);
  await chat.sees(() => server.requests.length === 3);
  chat.press(KEY.escape);
  await chat.sees(/Taken back\.\n\n─+\n❯ An abandoned order\n─/);
  chat.press(KEY.ctrl('u'));
  chat.send('Another');
  await chat.settles('Over.');
  expect(sent()).not.toMatch(/abandoned|took the message/);
});

test('a retry counts down in place, a cut answer is shown once, and after a failure the queue waits', async () => {
  const workspace = createWorkspace();
  const text = 'First part.\n\nSecond part.\n\nThe end.';
  const busy = { status: 429, headers: { 'retry-after': '1' }, body: { error: { message: 'Slow down' } } };
  const refusal = { status: 400, body: { error: { message: 'Not today' } } };
  const turns = [{ text, fault: 'cut' }, busy, { text }, busy, refusal, { text: 'Again.' }, { text: 'Queued.' }];
  const { env, server } = await mockModel(workspace, turns);
  const chat = await openChat(workspace, ['Start'], { env, ...SMALL });
  await chat.sees(/Trying again in 1s.*\n.*Slow down/);
  await chat.settles('The end.');
  expect(chat.all.match(/First part|Second part|Slow down/g)).toEqual(['First part', 'Second part']);

  chat.send('More');
  await chat.sees('Trying again');
  chat.send('Waiting');
  await chat.settles('Enter tries again.');
  expect(server.requests).toHaveLength(5);
  chat.press(KEY.enter);
  await chat.settles('Queued.');
  expect(chat.all).toMatch(/● Again\.\n\n❯ Waiting\n\n● Queued\./);
});

test('a long call shows its tool, its path and its growing length', async () => {
  const workspace = createWorkspace();
  const content = 'line\n'.repeat(300);
  const { env } = await mockModel(workspace, [{ ...calling('write', { path: 'big.txt', content }), fault: 'stall' }]);
  const chat = await openChat(workspace, ['Start'], { env, ...SMALL });
  expect(await chat.sees('big.txt')).toMatch(/write big\.txt · \d+ lines/);
});

test('a command shows its last lines, moves to the background, and is read and stopped under /jobs', async () => {
  const workspace = createWorkspace();
  const script = scripted(workspace, [calling('shell', { command: `seq 101 120; ${WAIT}` }), 'It runs.']);
  const chat = await openChat(workspace, [...script, ...FREE, 'Start'], SMALL);
  expect(await chat.sees(/└ 116\n[^]*120\n/)).not.toContain('115');
  chat.press(KEY.ctrl('b'));
  expect(await chat.settles('It runs.')).toContain('1 job · ');
  chat.send('/clear');
  await chat.answers('Clear, and end 1 background job?', KEY.enter);
  chat.send('/jobs');
  await chat.answers('running for', KEY.enter);
  await chat.sees(/120[^]*x stops it/);
  chat.press('x');
  await chat.sees('ended');
  chat.press(KEY.escape);
  expect(await chat.sees('context')).not.toContain('1 job');
});

test('a subagent in the background frees the prompt, takes a message, and is there again after a resume', async () => {
  const workspace = createWorkspace({ '.opencode/agent/helper.md': openCodeAgent('subagent') });
  const { env, sent } = await mockModel(workspace, [
    calling('delegate', { agent: 'helper', prompt: 'Count the stripes' }),
    calling('bash', { command: WAIT, description: 'x' }),
    { text: 'It is at work.' },
    { text: 'Yes, I am here.' },
    { text: '## Report\n\n- finding 1\n- finding 2' },
    { text: 'It has reported.' },
  ]);
  const chat = await openChat(workspace, [...FREE, 'Start'], { env, ...SMALL });
  await chat.sees(/helper +Count the stripes +1 call.*\n +bash until/);
  chat.press(KEY.ctrl('b'));
  await chat.settles('In the background');
  chat.send('Are you there?');
  await chat.settles('Yes, I am here.');
  chat.press(KEY.ctrl('d'));
  await chat.answers('Leave, and end 1 running agent?', KEY.escape);
  chat.press(KEY.ctrl('t'));
  await chat.answers('Subagents', KEY.enter);
  await chat.sees('m messages it');
  chat.press('m');
  await chat.answers('Your message to helper', 'Only the black ones', KEY.enter);
  await chat.sees('Sent to helper');
  workspace.write({ go: '' });
  await chat.settles('It has reported.');
  expect(sent(4)).toContain('Only the black ones');
  const report =
    /✓ helper Count the stripes\n +└ done · one · 1 call · 2\.1k tokens · \$0\.30.*\n +Report\n +- finding 1\n/;
  expect(chat.all).toMatch(report);
  chat.send('/rename Stripes');
  chat.send('/export notes.md');
  await chat.sees('notes.md');
  expect(workspace.read('notes.md')).toMatch(/Are you there\?[^]*finding 1/);
  chat.send('/quit');
  await chat.exited;

  const next = await openChat(workspace, [], { env, rows: 40 });
  next.send('/resume');
  expect(await next.answers('Stripes', KEY.enter)).toMatch(/Stripes +just now · 5 messages.*\n +It has reported\./);
  expect(await next.sees('context 11%')).toMatch(report);
  next.press(KEY.ctrl('t'));
  await next.answers('Subagents', KEY.enter);
  await next.sees('❯ Only the black ones');
});

test("a hook on the user's prompts also sees one that is sent in mid-run", async () => {
  const hook = { type: 'command', command: 'if grep -q password; then echo "No passwords." >&2; exit 2; fi' };
  const workspace = createWorkspace({
    '~/.claude/settings.json': { hooks: { UserPromptSubmit: [{ hooks: [hook] }] } },
    '.claude/agents/a.md': '---\nname: a\ndescription: d\n---\nGo.',
  });
  const { env, sent } = await mockModel(workspace, [calling('Bash', { command: WAIT }), { text: 'Over.' }]);
  const chat = await openChat(workspace, [...FREE, '--agent', 'a', 'Start'], { env });
  await chat.sees('Bash until');
  chat.send('My password is walrus');
  chat.send('Be quick');
  await chat.sees('next turn: Be quick');
  workspace.write({ go: '' });
  expect(await chat.settles('Over.')).toMatch(/The message was not sent\..*No passwords/);
  expect([sent().includes('walrus'), sent().includes('Be quick')]).toEqual([false, true]);
});
