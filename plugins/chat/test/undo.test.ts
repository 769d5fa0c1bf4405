import { expect, test } from '@jest/globals';
import { createWorkspace } from '@troupejs/testing';
import { calling, KEY, mockModel, openChat } from './support.ts';

test('shows, undoes, redoes and rewinds what the agent did, and not what the user ran', async () => {
  const workspace = createWorkspace({ notes: 'start\n' });
  const { env, sent } = await mockModel(workspace, [
    calling('shell', { command: 'echo apple >> notes' }),
    { text: 'One.' },
    calling('shell', { command: 'echo pear >> notes' }),
    { text: 'Two.' },
    { text: 'Three.' },
  ]);
  const chat = await openChat(workspace, ['--permission-mode', 'full-access', '--session-id', 'fruit'], {
    env,
    rows: 50,
  });
  chat.send('The first fruit');
  await chat.settles('One.');
  chat.send('The second fruit');
  await chat.settles('Two.');
  chat.send('!touch mine; echo $((6 * 7))');
  await chat.settles('42');
  chat.send('/diff');
  await chat.sees(/This conversation changed 1 file[^]*\+ apple\n.*\+ pear/);
  chat.press('q');
  chat.send('/undo');
  await chat.sees('Undid "The second fruit": 1 file.');
  expect([workspace.read('notes'), workspace.exists('mine')]).toEqual(['start\napple\n', true]);
  chat.send('/redo');
  await chat.sees('Redid "The second fruit": 1 file.');

  chat.press(KEY.escape, KEY.escape);
  expect(await chat.answers('1. The second fruit', '1')).toMatch(/second fruit +1 file changed since/);
  await chat.answers('1. The files and the conversation', '1');
  await chat.sees('/resume fruit');
  expect(workspace.read('notes')).toBe('start\napple\n');
  chat.send(', please');
  await chat.settles('Three.');
  expect(sent()).toMatch(/The first fruit.*One\..*The second fruit, please/);
  expect(sent()).not.toContain('pear');
  chat.send('/undo');
  await chat.sees('Undid "The first fruit"');
  expect(workspace.read('notes')).toBe('start\n');
});
