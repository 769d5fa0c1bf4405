import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { onLinux } from '#test/platform';
import { call, createWorkspace, onCleanUp } from '@troupejs/testing';
import { scripted } from '#test/cli';
import { command } from '#test/command';

const FULL = ['--permission-mode', 'full-access'];

async function saved(prompt = 'First.', script = ['Noted.'], flags = []) {
  const workspace = createWorkspace();
  const { session } = (
    await command(workspace, ['run', ...scripted(workspace, script), ...flags, '-o', 'json', prompt])
  ).json();
  const folder = workspace.path('~/.local/state/troupe/sessions');
  const path = join(folder, readdirSync(folder)[0], `${session}.jsonl`);
  const goOn = (how = ['-c'], place = workspace) =>
    command(place, ['run', ...how, ...scripted(workspace, ['Again.']), 'More.']);
  const exported = async (place = workspace) => (await command(place, ['session', 'export'])).stdout;
  return { workspace, session, path, goOn, exported };
}

test('a message that holds a Unicode line separator is kept', async () => {
  const { goOn, exported } = await saved('One\u2028two\u2029three');
  expect((await goOn()).stderr).not.toContain('warning');
  expect(await exported()).toContain('One\u2028two\u2029three');
});

test('the sessions of a renamed folder go with it, and not to a new folder of its old name', async () => {
  const { workspace, goOn, exported } = await saved();
  const moved = { ...workspace, cwd: `${workspace.cwd}-new` };
  renameSync(workspace.cwd, moved.cwd);
  mkdirSync(workspace.cwd);
  expect(await goOn(['-c'], moved)).toMatchObject({ code: 0, stderr: expect.stringContaining('now belongs to') });
  expect(await exported(moved)).toMatch(/First\.[^]*More\./);
  expect((await goOn()).code).toBe(2);
});

test('a session whose folder is gone is offered, and resumed by its id', async () => {
  const { workspace, session, goOn } = await saved();
  const other = { ...workspace, cwd: workspace.path('../other') };
  mkdirSync(other.cwd);
  expect((await goOn(['--resume', session], other)).stderr).toContain(`It belongs to ${workspace.cwd}`);
  rmSync(workspace.cwd, { recursive: true });
  expect((await goOn(['-c'], other)).stderr).toContain(`--resume ${session}`);
  expect((await goOn(['--resume', session.slice(0, 8)], other)).code).toBe(0);
});

onLinux.each(['12345', ''])('the mark %j of a process whose id has been reused holds nothing', async (birth) => {
  const { path, goOn } = await saved();
  const stranger = spawn('sleep', ['30']);
  onCleanUp(() => void stranger.kill());
  writeFileSync(`${path}.${stranger.pid}.lock`, birth);
  expect((await goOn()).code).toBe(0);
});

test.each(['', '\0\0\0\0', '{"type":"session"}\n'])(
  'a newer file that holds only %j hides nothing',
  async (content) => {
    const { workspace, path, goOn, exported } = await saved();
    writeFileSync(join(dirname(path), 'left-by-a-crash.jsonl'), content);
    expect([(await command(workspace, ['session', 'list'])).code, (await goOn()).code]).toEqual([0, 0]);
    expect(await exported()).toMatch(/First\.[^]*More\./);
  },
);

test.each([
  ['"text":"Noted."', '"tuxt":"Noted."', 0],
  ['"created":"2', '"created":"x', 0],
  ['"deny":', '"dxny":', 2],
  ['"read-only"', '"read-onlx"', 2],
])('damage from %s to %s costs one step, and never a limit', async (before, after, code) => {
  const { path, goOn } = await saved('First.', ['Noted.'], ['--deny', 'shell', '--permission-mode', 'read-only']);
  writeFileSync(path, readFileSync(path, 'utf8').replace(before, after));
  expect(await goOn()).toMatchObject({
    code,
    stderr: expect.stringMatching(code ? /is lost\. Name them/ : /Line \d+ .* is damaged/),
  });
});

test('a session whose file is deleted during the run is saved again', async () => {
  const { exported } = await saved('First.', [call('shell', { command: 'rm -r ~/.local' }), 'Tidied.'], FULL);
  expect(await exported()).toMatch(/First\.[^]*Tidied\./);
});

test.each([
  ['Here:\n```js\nlet a;', '> Here:\n> ```js\n> let a;'],
  ['## User\nDo it.', '> ## User\n> Do it.'],
  ['Before <!-- after', '```\nBefore <!-- after\n```'],
  ['Just **words**.', 'Just **words**.'],
])('the answer %j stays within its turn of an export', async (answer, shown) => {
  expect(await (await saved('First.', [answer])).exported()).toContain(`## Agent\n\n${shown}\n`);
});
