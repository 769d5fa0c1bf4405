import { expect, test } from '@jest/globals';
import { scripted, troupe } from '#test/cli';
import { createWorkspace, MOCK_KEY } from '@troupejs/testing';
import { calling, cellAt, GREEN, KEY, MAGENTA, mockModel, openChat, RED } from './support.ts';

const REPLY =
  '## Findings\n\nIt is **wrong** here:\n\n```js\nconst total = "cents";\n```\n\n- first\n- second\n\nThe end.';
const todos = (status: string) => ({
  todos: [
    { content: 'Read the code', status: 'completed' },
    { content: 'Mend the sum', status },
  ],
});

test('shows Markdown, code, tool lines, diffs, the to-do list and the status line', async () => {
  const workspace = createWorkspace({ 'sum.js': 'let a = 1;\nlet b = 2;\n' });
  const { env } = await mockModel(workspace, [
    calling('todo_write', todos('in_progress')),
    calling('read', { path: 'sum.js' }),
    calling('edit', { path: 'sum.js', old_string: 'b = 2', new_string: 'b = 3' }),
    calling('shell', { command: 'seq 101 130' }),
    { reasoning: 'Let me weigh it.', text: REPLY },
  ]);
  const chat = await openChat(workspace, ['--permission-mode', 'full-access', 'Mend', 'it'], { env, rows: 60 });
  const screen = await chat.settles('The end.');

  expect(screen).toContain('❯ Mend it');
  expect(screen).toContain('● read sum.js · 2 lines');
  expect(screen).toMatch(/sum\.js \+1 -1\n.*let a = 1;\n.*2 - let b = 2;\n.*2 \+ let b = 3;/);
  expect(screen).toMatch(/● shell seq 101 130\n.*more lines \(ctrl\+o\)[^●]*130/);
  expect(screen).toContain('∴ Let me weigh it.');
  expect(screen).toContain('● Findings\n\n  It is wrong here:');
  expect(screen).toContain('To do 1/2\n  ✓ Read the code\n  ▸ Mend the sum');
  expect(screen).toMatch(/default · mock\/one · full-access +context 11% · \$0\.75$/);
  expect(cellAt(chat, 'wrong').isBold()).toBeTruthy();
  const colours = ['const total', '"cents"', 'let b = 2', 'let b = 3'].map((text) => cellAt(chat, text).getFgColor());
  expect(colours).toEqual([MAGENTA, GREEN, RED, GREEN]);
  expect(['b = 3', '3;'].map((text) => Boolean(cellAt(chat, text).isInverse()))).toEqual([false, true]);

  expect(screen).not.toContain('105');
  chat.press(KEY.ctrl('o'));
  await chat.sees(/104\n +105/);
  chat.press(KEY.escape);
  expect(await chat.sees('context 11%')).toBe(screen);
  chat.send('/cost');
  await chat.sees('mock/one  5.0k in (3.0k cached) · 250 out · $0.75');
});

test('keeps each line once in the scrollback, rewraps on a resize, and styles nothing under NO_COLOR', async () => {
  const workspace = createWorkspace();
  const paragraphs = Array.from({ length: 40 }, (_, index) => `Paragraph ${index} ${'word '.repeat(14)}end.`);
  const chat = await openChat(workspace, scripted(workspace, [paragraphs.join('\n\n'), REPLY]), {
    env: { NO_COLOR: '1' },
  });
  chat.send('Go');
  await chat.settles('Paragraph 39');
  expect(chat.all.match(/Paragraph \d+/g)).toEqual(paragraphs.map((_, index) => `Paragraph ${index}`));

  for (const columns of [50, 140]) {
    chat.press('a draft');
    chat.resize(columns, 24);
    const screen = await chat.sees(new RegExp(`\n─{${columns}}\n❯ (a draft)+\n─{${columns}}\n.*\\$0.00$`));
    expect(screen.match(/^─+$/gm)).toHaveLength(2);
    expect(screen.includes(paragraphs[39] as string)).toBe(columns === 140);
  }
  expect(new Set(chat.all.match(/Paragraph \d+/g)).size).toBe(40);
  chat.press(KEY.enter);
  await chat.settles('The end.');
  // What is left is resetting, and the reverse video of the cursor.
  const styles = chat.output.split('\x1b[').flatMap((part) => /^[\d;]*m/.exec(part) ?? []);
  expect(new Set(styles)).toEqual(new Set(['0m', '7m']));
});

test('lets no control sequence or key from a model, a tool or a file name reach the terminal', async () => {
  const noise = '\x1b]0;owned\x07\x1b[31;45m\x1bP+q\x1b\\\x9b2J\x08&#27;[45m';
  const workspace = createWorkspace({ 'noise.txt': `${noise}from the file` });
  const { env } = await mockModel(workspace, [
    calling('shell', { command: 'cat noise.txt' }),
    calling('write', { path: `a${noise}.txt`, content: noise }),
    { text: `${'>'.repeat(5000)} deep\n\n${noise} ${MOCK_KEY} the end`, fault: 'fragments' },
  ]);
  const chat = await openChat(workspace, ['--permission-mode', 'full-access'], { env });
  chat.send('Go\x9b2J');
  await chat.settles('[secret] the end');
  expect(chat.all).toContain('from the file');
  for (const part of ['\x1b]0;owned', '\x1bP', '\x1b[31;45m', '\x1b[45m', '\x9b', '\x08', '\x07', MOCK_KEY]) {
    expect(chat.output).not.toContain(part);
  }
});

test.each([
  ['ctrl+d', 0],
  ['ctrl+c twice', 0],
  ['SIGTERM', 130],
  ['a crash', 1],
])('leaves a clean terminal after %s', async (way, code) => {
  const crashing = `export default { name: 'crash', apiVersion: 1, setup() { process.on('SIGUSR2', () => { throw new Error('Boom'); }); } };`;
  const workspace = createWorkspace({ '../crash.mjs': crashing });
  const chat = await openChat(workspace, [...scripted(workspace, ['Hello.']), '--plugin', '../crash.mjs', 'Hi']);
  await chat.settles('Hello.');
  await chat.sees(() => chat.output.includes('\x1b[>4;2m'));
  if (way === 'ctrl+d') chat.press(KEY.ctrl('d'));
  else if (way === 'ctrl+c twice') chat.press(KEY.ctrl('c'), KEY.ctrl('c'));
  else chat.child.kill(way === 'SIGTERM' ? way : 'SIGUSR2');

  expect(await chat.exited).toBe(code);
  expect(chat.all).toContain('● Hello.');
  expect(chat.all).not.toContain('──');
  expect(chat.all).toMatch(way === 'a crash' ? /Boom/ : /To go on: troupe --resume \w{8}$/);
  expect(chat.emulator.modes.bracketedPasteMode).toBe(false);
  const last = (sequence: string) => chat.output.lastIndexOf(sequence);
  expect(last('\x1b[23;0t')).toBeGreaterThan(last('Troupe · '));
  expect(last('\x1b[?25h')).toBeGreaterThan(last('\x1b[?25l'));
  expect(last('\x1b[>4;0m')).toBeGreaterThan(last('\x1b[>4;2m'));
});

test.each([
  [[], 'The chat needs a terminal. Use "troupe run PROMPT"'],
  [['agnet', 'list'], 'Did you mean "troupe agent list"?'],
  [['rnu', 'Fix the bug'], 'Did you mean "troupe run"?'],
  [['agents', 'are', 'broken'], 'The chat needs a terminal.'],
])('refuses %j with advice', async (args, advice) => {
  expect(await troupe(createWorkspace(), args)).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) });
});
