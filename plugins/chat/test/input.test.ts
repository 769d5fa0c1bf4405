import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { createWorkspace } from '@troupejs/testing';
import { KEY, mockModel, openChat, openCodeAgent } from './support.ts';

const png = (tail: string) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.from(tail)]);

test('edits several lines, pastes without loss, and remembers the history for the next start', async () => {
  const workspace = createWorkspace();
  const { env, sent } = await mockModel(workspace, [{ text: 'One.' }, { text: 'Two.' }]);
  const chat = await openChat(workspace, [], { env });
  chat.press('first', KEY.ctrl('j'), 'second', KEY.enter);
  await chat.settles('One.');
  expect(sent()).toContain('first\\nsecond');

  const pasted = Array.from({ length: 30 }, (_, index) => `rule${index}:\n\techo 日本`).join('\n');
  chat.press(KEY.paste(pasted));
  await chat.sees('[paste #1 +60 lines]');
  chat.press(KEY.enter);
  await chat.settles('Two.');
  expect(sent()).toContain(JSON.stringify(pasted));
  chat.send('/exit');
  await chat.exited;

  const next = await openChat(workspace, [], { env });
  // Past the command, and up through each line of the paste.
  next.press(KEY.up.repeat(62));
  await next.sees('❯ first\n  second');
});

test('completes and attaches files as far as the read rules allow, and completes subagents', async () => {
  const workspace = createWorkspace({
    'src/deep/my notes.txt': 'the notes',
    'private/pay.txt': 'the salaries',
    '../outside.txt': 'far away',
    '.opencode/agent/auditor.md': openCodeAgent('subagent'),
  });
  execFileSync('mkfifo', [workspace.path('pipe')]);
  const { env, sent } = await mockModel(workspace, [{ text: 'One.' }, { text: 'Two.' }]);
  const chat = await openChat(workspace, ['--deny', 'read(private/**)'], { env });
  chat.press('Have @aud');
  await chat.sees(/@auditor +agent · Does its part/);
  chat.press(KEY.tab, 'read @note');
  await chat.sees('→ src/deep/my notes.txt');
  chat.press(KEY.tab);
  await chat.sees('Have @auditor read @"src/deep/my notes.txt"');
  chat.send('and @private/pay.txt, @pipe and @private.');
  const screen = await chat.settles('One.');
  expect(screen).toContain('Attached src/deep/my notes.txt');
  expect(screen).toMatch(/private\/pay\.txt was not attached\. Refused: .* is denied/);
  expect(screen).toMatch(/pipe was not attached.*regular/s);
  expect(sent()).toContain('the notes');
  expect(sent()).not.toContain('the salaries');

  chat.send('See @../outside.txt');
  await chat.answers('wants to read', KEY.escape);
  await chat.settles('Two.');
  expect(sent()).not.toContain('far away');
});

test('attaches an image that is dropped, or pasted from the clipboard', async () => {
  const workspace = createWorkspace({
    '~/Screen shot.png': png('dropped'),
    '~/clipboard': png('pasted'),
    '~/bin/xclip': '#!/bin/sh\n/bin/cat "$HOME/clipboard"\n',
  });
  chmodSync(workspace.path('~/bin/xclip'), 0o755);
  const { env, sent } = await mockModel(workspace, [{ text: 'One.' }, { text: 'Two.' }]);
  const chat = await openChat(workspace, [], { env: { ...env, PATH: workspace.path('~/bin') } });
  chat.send(`${workspace.home}/Screen\\ shot.png What is this?`);
  await chat.settles('One.');
  expect(sent()).toContain(png('dropped').toString('base64'));

  chat.press(KEY.ctrl('v'));
  await chat.sees('❯ [image 1]');
  chat.send('And this?');
  await chat.settles('Two.');
  expect(sent()).toContain(png('pasted').toString('base64'));

  workspace.write({ '~/clipboard': 'only text' });
  chat.press(KEY.ctrl('v'));
  await chat.sees('The clipboard holds no image.');
});

test('attaches ranges of lines, warns of a missing file, attaches nothing from a paste, and tells paths apart', async () => {
  const folder = 'src/features/authentication/components/forms';
  const workspace = createWorkspace({
    'a.ts': 'one\ntwo\nthree\nfour\nfive\nsix\n',
    'README.md': 'the readme',
    '../beside/x': '',
    [`${folder}/LoginFormContainerWithValidation.tsx`]: '',
    [`${folder}/LoginFormContainerWithValidation.test.tsx`]: '',
  });
  const { env, sent } = await mockModel(workspace, [{ text: 'Over.' }]);
  const chat = await openChat(workspace, [], { env, columns: 80, rows: 24 });
  chat.press('@');
  expect(await chat.sees('→ a.ts')).toMatch(/src\/feat.*….*Validation\.tsx\n +src\/feat.*….*Validation\.test\.tsx/);
  chat.press('../b');
  await chat.sees('→ ../beside/');
  chat.press(KEY.ctrl('u'), KEY.paste('log: see @README.md'));
  chat.send(' and @a.ts:2-3, @a.ts#L5 and @src/nope.ts, @someone');
  const screen = await chat.settles('Over.');
  expect(screen).toMatch(/@src\/nope\.ts was not attached[^]*To attach @README\.md, type it/);
  expect(screen).not.toContain('@someone was');
  expect(
    JSON.parse(sent())
      .messages.at(-1)
      .content.map(({ text }) => text)
      .join('\n')
      .match(/\bone|two|three|four|five|six|readme/g),
  ).toEqual(['two', 'three', 'five']);
});
