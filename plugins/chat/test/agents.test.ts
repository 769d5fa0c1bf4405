import { expect, test } from '@jest/globals';
import { scripted } from '#test/cli';
import { createWorkspace } from '@troupejs/testing';
import { calling, cellAt, KEY, mockModel, openChat, openCodeAgent } from './support.ts';

const poet = (prompt: string) =>
  `---\nname: Poet\ndescription: Rhymes.\ncolor: "#1E8CC8"\ntools: [read]\n---\n${prompt}\n`;
const files = {
  'firebender.json': {
    agents: ['.firebender/agents/poet.md'],
    commands: [{ name: 'Look Over', path: 'look.md', mode: 'read' }],
  },
  'look.md': 'Look the code over.',
  '.firebender/agents/poet.md': poet('Answer in verse.'),
  '.opencode/agent/helper.md': openCodeAgent('subagent'),
  '.opencode/agent/unseen.md': openCodeAgent('all', 'hidden: true'),
};

test('steps through and picks agents, keeps the conversation, and follows saves', async () => {
  const workspace = createWorkspace(files);
  const { env, sent } = await mockModel(
    workspace,
    ['One.', 'Two.', 'Three.', 'Four.'].map((text) => ({ text })),
  );
  const chat = await openChat(workspace, ['Remember the walrus'], {
    env: { ...env, COLORTERM: 'truecolor' },
    rows: 40,
  });
  await chat.settles('One.');
  chat.press(KEY.shiftTab);
  await chat.sees('Poet · mock/one');
  expect(cellAt(chat, 'Poet · ').getFgColor()).toBe(0x1e8cc8);
  chat.press('\x1b[46;5u');
  await chat.sees(
    (screen) => !screen.includes('Poet · ') && screen.includes('default (planning) · mock/one · read-only'),
  );
  chat.press(KEY.shiftTab);
  await chat.sees('default · mock/one · ask');

  chat.send('/agent helper');
  await chat.sees('is a subagent, not a primary agent. Hand it a task with @helper.');
  chat.send('/agents');
  expect(await chat.answers('Agents', 'el')).toMatch(
    /Your agents\n.*Poet +firebender · Rhymes\.\n +Sub-agents\n.*helper.*\n +Built in\n.*default.*\n +\d+ more….*\n +Manage/,
  );
  await chat.sees(/Filter: el\n +Sub-agents\n.*helper/);
  chat.press('\x7f\x7funseen');
  await chat.sees('Nothing matches');
  chat.press('\x7f'.repeat(6), 'poet', KEY.enter);
  await chat.sees('Poet · mock/one');
  chat.send('Again');
  await chat.settles('Two.');
  expect(sent()).toMatch(/Answer in verse.*Remember the walrus/);

  workspace.write({ '.firebender/agents/poet.md': poet('Answer in haiku.') });
  await chat.sees('Poet was saved.');
  chat.send('Again');
  await chat.settles('Three.');
  expect(sent()).toContain('Answer in haiku.');

  workspace.write({ '.firebender/agents/poet.md': '---\ndescription: No name.\n---\nBroken.' });
  await chat.sees(/✗ agent "firebender:poet"/);
  chat.send('Again');
  expect(await chat.settles('Four.')).toMatch(/last\s+good\s+version/);
  expect(sent()).toContain('Answer in haiku.');
});

test("says why Auto chose a mode, and runs Firebender's commands in theirs", async () => {
  const workspace = createWorkspace(files);
  const { env, sent } = await mockModel(
    workspace,
    ['Read: it is a question', 'One.', 'Two.'].map((text) => ({ text })),
  );
  const chat = await openChat(workspace, [], { env });
  chat.send('/agent auto');
  chat.send('What is this?');
  expect(await chat.settles('One.')).toContain('Auto chose Read: it is a question');

  chat.send('/agent write');
  chat.press('/look');
  await chat.sees(/\/look-over +Look Over/);
  chat.press(KEY.tab);
  chat.send('closely');
  await chat.settles('Two.');
  expect(sent()).toContain('Look the code over.\\n\\nclosely');
  expect(sent()).toContain('"read_file"');
  expect(sent()).not.toContain('"run_terminal_cmd"');
});

test('launches a profile beside the conversation, under the same ceiling, and moves between them', async () => {
  const workspace = createWorkspace({ '~/.fx/agents/scribe/profile.json': { description: 'Writes.' } });
  const script = scripted(workspace, {
    default: [calling('shell', { command: 'touch first' }), 'The first is done.'],
    scribe: [calling('write_file', { path: 'kept/a.txt', content: 'x' }), 'The scribe is done.'],
  });
  const chat = await openChat(workspace, [...script, '--deny', 'write(kept/**)']);
  chat.send('/launch scrbie');
  await chat.sees("no profile named 'scrbie'");
  chat.send('Go');
  chat.send('/launch scribe');
  await chat.sees('1 default needs you   [2 scribe]');
  chat.send('Write');
  expect(await chat.settles('The scribe is done.')).toContain('Refused');

  chat.press(KEY.ctrl('n'));
  await chat.answers('$ touch first', KEY.enter);
  await chat.settles('The first is done.');
  chat.send('/close');
  await chat.sees((screen) => !screen.includes('ctrl+n') && /scribe · .*context/.test(screen));
});

test('creates an agent from the menu, and shows the diff of an update first', async () => {
  const workspace = createWorkspace();
  const path = '.opencode/agent/typo-hunter.md';
  const made = { identifier: 'typo-hunter', whenToUse: 'For typos.', systemPrompt: 'Hunt typos.' };
  const chat = await openChat(workspace, scripted(workspace, { generate: [JSON.stringify(made)] }));
  chat.send('/agent');
  await chat.answers('Create an agent', 'create', KEY.enter);
  await chat.answers('Format', KEY.enter);
  await chat.answers('Location', KEY.enter);
  await chat.answers('What should the agent do?', 'Find typos', KEY.enter);
  expect(await chat.answers('Is this the agent?', '3')).toMatch(/Name: typo-hunter[^]*Hunt typos\./);
  await chat.answers('The description', ' And more.', KEY.enter);
  await chat.answers('For typos. And more.\n\n', '1');
  expect(await chat.answers('Tools of typo-hunter', KEY.enter)).toMatch(/^(?=[^]*\[ \] bash)(?=[^]*\[x\] read)/);
  await chat.answers('Mode', KEY.enter);
  expect(await chat.answers('Switch to typo-hunter now?', 'y', KEY.enter)).toContain(`Agent created: ${path}`);
  await chat.sees('typo-hunter · ');
  const before = workspace.read(path);
  expect(before).toMatch(/For typos\. And more\.[^]*bash: (false|deny)/);

  const after = before.replace('Hunt typos.', 'Hunt commas.');
  scripted(workspace, { generate: [JSON.stringify({ [path]: after })] });
  chat.send('/update-agent typo-hunter');
  await chat.answers('What should change', 'Commas', KEY.enter);
  await chat.sees(/- Hunt typos\.\n.*\+ Hunt commas\./);
  expect(workspace.read(path)).toBe(before);
  chat.press(KEY.enter);
  await chat.sees('Agent updated');
  expect(workspace.read(path)).toBe(after);
});

test('a picked agent keeps its own model, and names are completed', async () => {
  const workspace = createWorkspace({
    '.opencode/agent/tester.md': openCodeAgent('primary', 'model: mock/one'),
    '.opencode/agent/follower.md': openCodeAgent('primary'),
  });
  const { env, sent } = await mockModel(workspace, [{ text: 'One.' }]);
  const chat = await openChat(workspace, [], { env });
  chat.send('/model mock/two');
  chat.press('/agent te');
  await chat.sees(/→ tester +Does its part/);
  chat.press(KEY.enter);
  await chat.sees('on its own model, mock/one');
  chat.send('Go');
  await chat.settles('One.');
  expect(sent()).toContain('"model":"one"');
  chat.send('/agent follower');
  await chat.sees('follower · mock/two');
  chat.send('/agent plan');
  await chat.sees('plan (opencode) · ');
});

test('a plan changes nothing until the user approves it, and is then carried out', async () => {
  const workspace = createWorkspace();
  const write = calling('write', { path: 'a.txt', content: 'x' });
  const turns = [write, { text: 'Plan A.' }, { text: 'Plan B.' }, write, { text: 'Carried out.' }];
  const { env, sent } = await mockModel(workspace, turns);
  const chat = await openChat(workspace, ['--permission-mode', 'full-access'], { env, columns: 80, rows: 24 });
  chat.send('/agent plan');
  chat.send('Add a file');
  await chat.answers('carry out this plan?', 'you missed a step', KEY.enter);
  await chat.answers('Plan B.');
  expect([workspace.exists('a.txt'), sent(0)]).toEqual([false, expect.stringContaining('wants a plan first')]);
  chat.press(KEY.enter);
  expect(await chat.settles('Carried out.')).toContain('default · mock/one · full-access');
  expect([workspace.exists('a.txt'), sent()]).toEqual([true, expect.stringContaining('mode is now full-access')]);
});
