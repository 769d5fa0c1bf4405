import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { scripted } from '#test/cli';
import { createWorkspace, messagesWire, MOCK_KEY, startModelServer } from '@troupejs/testing';
import { calling, KEY, mockModel, openChat, startChat } from './support.ts';

const MCP_SERVER = fileURLToPath(new URL('../../mcp/test/fixtures/server.mjs', import.meta.url));
const GREETER = `import { writeFileSync } from 'node:fs';
writeFileSync('loaded', '');
export default { name: 'greeter', apiVersion: 1, setup(host) {
  host.add({ name: 'chatCommand', token: Symbol.for('troupe.slot.chatCommand') }, () => ({
    name: 'greet', summary: 'Say hello', run: async ({ dialog, argument }) => dialog.say('Hello, ' + argument),
  }));
} };`;

test('switches model and mode, and compacts, clears and resumes', async () => {
  const workspace = createWorkspace();
  const { env, sent } = await mockModel(workspace, [
    calling('shell', { command: 'touch made' }),
    ...['One.', 'Notes on a walrus.', 'Two.', 'Three.', 'Four.'].map((text) => ({ text })),
  ]);
  const chat = await openChat(workspace, ['--deny', 'read(.env)'], { env, rows: 60 });
  chat.send('/hlep');
  await chat.sees('There is no command /hlep. Did you mean "/help"?');
  chat.send('/help');
  await chat.sees(/\/compact +Summarise[^]*ctrl\+t +Read, steer/);
  chat.send('/model nowhere/x');
  await chat.sees('No configured provider serves');
  chat.send('/model');
  await chat.answers('3. mock/two', '3');
  chat.send('/permissions');
  expect(await chat.answers('1. read-only', '1')).toMatch(/deny +read\(\.env\)/);
  await chat.sees('default · mock/two · read-only');
  chat.send('The first topic');
  await chat.settles('One.');
  expect(sent()).toContain('"model":"two"');
  expect(workspace.exists('made')).toBe(false);

  chat.send('/compact the walrus');
  await chat.settles('goes on from its summary');
  chat.send('Go on');
  await chat.settles('Two.');
  expect(sent()).toContain('Notes on a walrus.');
  expect(sent()).not.toContain('touch made');

  chat.send('/clear');
  chat.send('The second topic');
  expect(await chat.settles('Three.')).toMatch(/^\s*── New conversation[^]*mock\/two · read-only.*\$0\.15/);
  expect(sent()).not.toContain('walrus');

  chat.send('/resume');
  await chat.answers('1. The first topic', KEY.enter);
  expect(await chat.sees('● Two.')).toMatch(/❯ The first topic\n\n✗ shell touch made[^]*mock\/two.*\$0\.60/);
  expect(chat.screen).toContain('From here on, the model has a summary');
  chat.send('More');
  await chat.settles('Four.');
  expect(sent()).toContain('Notes on a walrus.');
});

test('runs nothing of a project until it is trusted, and then has its plugins and servers at once', async () => {
  const mcpServers = { fixture: { command: process.execPath, args: [MCP_SERVER] } };
  const workspace = createWorkspace({
    'greeter.mjs': GREETER,
    '.trouperc.json': { plugins: { './greeter.mjs': true }, mcpServers },
  });
  const script = scripted(workspace, ['One.']);
  const wary = startChat(workspace, script);
  expect(await wary.answers('wants to:', KEY.enter)).toMatch(/greeter\.mjs[^]*"fixture"/);
  await wary.sees('context');
  wary.send('/mcp');
  await wary.sees(/fixture +untrusted/);
  wary.send('/trust');
  await wary.answers('wants to:', KEY.escape);
  expect(workspace.exists('loaded')).toBe(false);

  const chat = startChat(workspace, script);
  await chat.answers('wants to:', '2', KEY.enter);
  await chat.sees('context');
  chat.send('/greet you');
  await chat.sees('Hello, you');
  chat.send('Go');
  await chat.settles('One.');
  chat.send('/mcp');
  await chat.sees(/fixture +ready[^]*1 tool: echo/);
});

test('walks a first start through choosing a model, and keeps the choice and the key', async () => {
  const server = await startModelServer(messagesWire(), [{ text: 'Hello.' }]);
  const settings = '# Mine.\nlimits: { maxTurns: 9 }\n';
  const workspace = createWorkspace({ '~/.config/troupe/config.yaml': settings });
  const env = { ANTHROPIC_BASE_URL: server.url };
  const chat = startChat(workspace, ['Hi'], { env });
  await chat.answers('Which provider?', KEY.enter);
  await chat.answers('Paste your key for anthropic', KEY.paste('a-wrong-key-0123'));
  await chat.sees('••••');
  chat.press(KEY.enter);
  const [, model] = /2\. (anthropic\/\S+)/.exec(await chat.answers('Which model?', '2')) ?? [];
  expect(await chat.answers('401', KEY.paste(MOCK_KEY), KEY.enter)).toMatch(/\/login\s+anthropic/);
  await chat.settles('Hello.');
  expect(JSON.stringify(server.requests.at(-1)?.body.messages).split('"Hi"')).toHaveLength(2);
  expect(`anthropic/${String(server.requests[0]?.body.model)}`).toBe(model);
  expect(workspace.read('~/.config/troupe/config.yaml')).toBe(`${settings}model: "${model}"\n`);
  expect(chat.output).not.toContain(MOCK_KEY);

  await (await openChat(workspace, ['Hi again'], { env })).settles('Hello.');
});

test('goes on with a local model that could not be saved, and says what to add', async () => {
  const workspace = createWorkspace({ '~/.config/troupe/config.cjs': 'module.exports = {};' });
  const chat = startChat(workspace, [], { columns: 200 });
  await chat.answers('Which provider?', 'ollama', KEY.enter);
  await chat.answers('Give its id', 'tiny', KEY.enter);
  expect(await chat.sees('default · ollama/tiny')).toContain('Set "model" there to "ollama/tiny" yourself.');
});

test('an agent given by flag is still there once the project has been trusted', async () => {
  const workspace = createWorkspace({ '.trouperc.json': { permissions: { allow: ['write'] } } });
  const agents = JSON.stringify({ visitor: { description: 'Visits.', prompt: 'Visit.' } });
  const chat = startChat(workspace, [...scripted(workspace, ['One.']), '--agents', agents, '--agent', 'visitor']);
  await chat.answers('wants to:', '2', KEY.enter);
  expect(await chat.sees('context')).toContain('visitor');
});

test('remembers which requests for trust not to bring up, and says in one line that they are skipped', async () => {
  const workspace = createWorkspace({
    'greeter.mjs': GREETER,
    '.trouperc.json': { plugins: { './greeter.mjs': true }, permissions: { allow: ['write'] } },
  });
  const script = scripted(workspace, ['One.']);
  const first = startChat(workspace, script);
  await first.answers('wants to:', '2 tests fail', KEY.enter);
  await first.answers('Nothing matches', KEY.down, KEY.up, KEY.enter);
  const list = await first.answers('Trust which?');
  first.press(/\[ \] approve[^]*\[ \] load/.test(list) ? '' : KEY.down, ' ', KEY.enter);
  await first.sees('context');

  const next = await openChat(workspace, [...script, 'Go']);
  expect(await next.settles('One.')).toContain('! What this project is not trusted with is skipped. See /trust.\n');
  next.send('/trust');
  expect(await next.answers('greeter.mjs')).not.toContain('approve write');
  expect(workspace.exists('loaded')).toBe(false);
});

test('runs a !command, /init and /context, searches the history and the transcript, and uses $EDITOR', async () => {
  const workspace = createWorkspace({ 'AGENTS.md': 'Be brief.', '~/edit.sh': 'echo " and more" >> "$1"' });
  const { env, sent, server } = await mockModel(workspace, [{ text: 'One.' }, { text: 'Two.' }]);
  const chat = await openChat(workspace, [], { env: { ...env, EDITOR: 'sh ~/edit.sh' }, columns: 80, rows: 24 });
  chat.send('!seq 501 530; touch made');
  await chat.settles('530');
  expect([workspace.exists('made'), server.requests.length]).toEqual([true, 0]);
  chat.send('/effort high');
  chat.send('/init');
  await chat.settles('One.');
  expect(sent()).toMatch(/seq 501 530.*501\\n502.*Write AGENTS\.md/);
  chat.send('/context');
  await chat.sees(
    /1\.1k of 10\.0k \(11%\)\n +System prompt .*\n +AGENTS\.md .*\n +Definitions of \d+ tools[^]*one · high · ask/,
  );

  chat.press(KEY.ctrl('o'));
  await chat.sees('/ searches');
  chat.press('/502', KEY.enter);
  await chat.sees(/502\n[^]*n earlier/);
  chat.press(KEY.escape, KEY.ctrl('r'));
  await chat.answers('History', 'eff', KEY.enter);
  await chat.sees('❯ /effort high\n─');
  chat.press(KEY.ctrl('u'), 'A draft', KEY.ctrl('g'));
  await chat.sees('❯ A draft and more');
  chat.press(KEY.enter);
  await chat.settles('Two.');
  chat.send('exit');
  expect(await chat.exited).toBe(0);
});

test("a plugin's command has a key, sees the conversation, and switches to a saved one with a draft", async () => {
  const plugin = `let first;
  export default { name: 'back', apiVersion: 1, setup(host) {
    host.add({ name: 'chatCommand', token: Symbol.for('troupe.slot.chatCommand') }, () => ({
      name: 'back', summary: 'Go back', key: 'escape escape',
      run: ({ chat }) => chat.switchConversation(first ? { resume: first, draft: 'A draft' } : ((first = chat.conversation.id), {})),
    }));
  } };`;
  const workspace = createWorkspace({ '../back.mjs': plugin });
  execFileSync('git', ['init', '-q'], { cwd: workspace.cwd });
  execFileSync('git', ['checkout', '-qb', 'a-branch'], { cwd: workspace.cwd });
  const chat = await openChat(workspace, [...scripted(workspace, ['One.']), '--plugin', '../back.mjs', 'Hi']);
  await chat.settles('One.');
  chat.send('/back');
  chat.send('/resume');
  expect(await chat.answers('1. Hi', KEY.escape)).toContain('a-branch · 2 messages');
  chat.press(KEY.escape, KEY.escape);
  await chat.sees(/Resumed[^]*● One\.[^]*❯ A draft/);

  chat.press(KEY.ctrl('u'));
  chat.send('/launch troupe:default');
  chat.send('Beside');
  await chat.sees(/❯ Beside\n\n● One\.\n\n─/);
  chat.press(KEY.ctrl('d'));
  await chat.exited;
  expect(chat.all.match(/To go on with default: troupe --resume/g)).toHaveLength(2);
});
