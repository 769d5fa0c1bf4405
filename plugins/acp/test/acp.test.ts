import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough, Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import { expect, test } from '@jest/globals';
import { createWorkspace, onCleanUp } from '@troupejs/testing';
import { cleanEnvironment, CLI, scripted, troupe } from '#test/cli';
import { Editor } from '../src/editor.ts';

const KEY = 'sk-made-up-0123456789';
const MCP_SERVER = fileURLToPath(new URL('../../mcp/test/fixtures/server.mjs', import.meta.url));
const choose = (optionId) => ({ outcome: { outcome: 'selected', optionId } });

/** Starts the built CLI in the home folder, as some editors do, and connects the SDK's client to it. */
async function connect(workspace, args, decide = (_params): unknown => choose('once'), fill?) {
  const env = cleanEnvironment(workspace, { ANTHROPIC_API_KEY: KEY });
  const child = spawn(process.execPath, [CLI, 'acp', ...args], { cwd: workspace.home, env });
  onCleanUp(() => void child.kill('SIGKILL'));
  const [stdout, stderr] = [text(child.stdout.pipe(new PassThrough())), text(child.stderr)];
  const [updates, questions] = [[], []];
  const { agent } = client()
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', ({ params }) => (questions.push(params), decide(params)))
    .onRequest('elicitation/create', ({ params }) => (questions.push(params), fill(params)))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout.pipe(new PassThrough()))));
  const hello = await agent.request('initialize', {
    protocolVersion: 2,
    clientCapabilities: fill && { elicitation: { form: {} } },
  });
  const of = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  return {
    agent,
    hello,
    questions,
    child,
    of,
    said: (kind = 'agent_message_chunk') =>
      of(kind)
        .map(({ content }) => content.text)
        .join(''),
    calls: () =>
      of('tool_call').map((call) =>
        Object.assign({}, ...updates.filter(({ toolCallId }) => toolCallId === call.toolCallId)),
      ),
    open: (cwd = workspace.cwd, mcpServers = []) => agent.request('session/new', { cwd, mcpServers }),
    prompt: (sessionId, words = 'Go') =>
      agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: words }] }),
    async hangUp() {
      child.stdin.end();
      const [code] = await once(child, 'close');
      return { code, stdout: await stdout, stderr: await stderr };
    },
  };
}

test("an editor approves a subagent's edit, cancels the next message, and loads the session later", async () => {
  const workspace = createWorkspace({
    'a.txt': `old ${KEY}\n`,
    '.claude/agents/fixer.md': '---\nname: fixer\ndescription: Fixes.\ntools: Read, Edit\n---\nFix it.',
  });
  const flags = scripted(workspace, {
    '*': [
      { text: 'Handing over.', calls: [{ name: 'delegate', input: { agent: 'fixer', prompt: 'Fix a.txt' } }] },
      `It is fixed, and the key is ${KEY}.`,
      { calls: [{ name: 'shell', input: { command: 'touch never' } }] },
      { calls: [{ name: 'shell', input: { command: 'touch refused' } }] },
      'Left alone.',
    ],
    fixer: [
      { calls: [{ name: 'Read', input: { file_path: 'a.txt' } }] },
      { calls: [{ name: 'Edit', input: { file_path: 'a.txt', old_string: 'old', new_string: 'new' } }] },
      'Changed it.',
    ],
  });
  const editor = await connect(workspace, flags, ({ toolCall, sessionId }) => {
    if (!toolCall.title.includes('never')) return choose(toolCall.kind === 'edit' ? 'once' : 'refuse');
    void editor.agent.notify('session/cancel', { sessionId });
    return new Promise(() => {});
  });
  expect(editor.hello).toMatchObject({ protocolVersion: 1, agentCapabilities: { loadSession: true } });
  const { sessionId } = await editor.open();

  expect(await editor.prompt(sessionId, 'Fix it')).toEqual({ stopReason: 'end_turn' });
  const diff = { type: 'diff', path: workspace.path('a.txt'), oldText: 'old [secret]\n', newText: 'new [secret]\n' };
  expect(editor.questions).toHaveLength(1);
  expect(editor.questions[0].toolCall.content).toContainEqual(diff);
  expect(editor.questions[0].options.map(({ optionId }) => optionId)).toEqual([
    'once',
    'always',
    'conversation',
    'project',
    'refuse',
  ]);
  expect(editor.calls()).toMatchObject([
    { title: 'delegate fixer', status: 'completed' },
    { title: 'fixer: Read a.txt', kind: 'read', status: 'completed' },
    {
      title: 'fixer: Edit a.txt',
      kind: 'edit',
      toolCallId: editor.questions[0].toolCall.toolCallId,
      content: expect.arrayContaining([diff]),
    },
  ]);
  expect(editor.said()).toBe('Handing over.It is fixed, and the key is [secret].');
  expect(workspace.read('a.txt')).toBe(`new ${KEY}\n`);

  expect(await editor.prompt(sessionId)).toEqual({ stopReason: 'cancelled' });
  expect(await editor.prompt(sessionId)).toEqual({ stopReason: 'end_turn' });
  expect(editor.calls().slice(3)).toMatchObject([{ status: 'failed' }, { status: 'failed' }]);
  expect([workspace.exists('never'), workspace.exists('refused')]).toEqual([false, false]);

  const { code, stdout } = await editor.hangUp();
  expect(code).toBe(0);
  expect(stdout).not.toContain(KEY);
  for (const line of stdout.trimEnd().split('\n')) expect(JSON.parse(line).jsonrpc).toBe('2.0');

  const later = await connect(workspace, flags);
  const { sessions } = await later.agent.request('session/list', { cwd: workspace.cwd });
  expect(sessions).toMatchObject([{ sessionId, title: 'Fix it' }]);
  await later.agent.request('session/load', { sessionId, cwd: workspace.cwd, mcpServers: [] });
  expect(later.said('user_message_chunk')).toBe('Fix itGoGo');
  expect(later.said()).toMatch(/^Handing over.*Left alone\.$/);
  expect(later.calls().map(({ status }) => status)).toEqual(['completed', 'failed', 'failed']);
  later.child.kill('SIGTERM');
  expect(await once(later.child, 'exit')).toEqual([130, null]);
});

test('each session has the agents and the trust of its own folder', async () => {
  const config = "require('node:fs').writeFileSync(__dirname + '/ran', ''); console.log('noise'); module.exports = {};";
  const workspace = createWorkspace({
    'troupe.config.cjs': config,
    '../trusted/troupe.config.cjs': config,
    '../trusted/.claude/agents/poet.md': '---\nname: poet\ndescription: Rhymes.\n---\nRhyme.',
    '~/mine.mjs': "export default { name: 'mine', apiVersion: 1, setup() {} };",
    'mine.mjs': "throw new Error('the project was run');",
  });
  expect(await troupe(workspace, ['trust', '--yes'], { cwd: '../trusted' })).toMatchObject({ code: 0 });
  const inline = JSON.stringify({ inline: { description: 'From the flag.', prompt: 'Hi.' } });
  const flags = [...scripted(workspace, { poet: ['A rhyme.'], '*': ['Prose.'] }), '--agents', inline];
  const editor = await connect(workspace, [...flags, '--trust', '--plugin', './mine.mjs']);

  const [stranger, trusted] = [await editor.open(), await editor.open(workspace.path('../trusted'))];
  const modesOf = ({ modes }) => modes.availableModes.map(({ id }) => id);
  expect(modesOf(trusted)).toEqual(expect.arrayContaining(['claude:poet', 'claude:inline']));
  expect(modesOf(stranger)).not.toContain('claude:poet');
  await editor.agent.request('session/set_mode', { sessionId: trusted.sessionId, modeId: 'claude:poet' });
  await editor.prompt(trusted.sessionId);
  expect(editor.said()).toBe('A rhyme.');
  await editor.prompt(stranger.sessionId);
  expect(editor.said()).toMatch(/troupe trust[^]*troupe\.config\.cjs[^]*Prose\.$/);
  expect([workspace.exists('ran'), workspace.exists('../trusted/ran')]).toEqual([false, true]);
  expect(await editor.hangUp()).toMatchObject({ stdout: expect.not.stringContaining('noise'), stderr: 'noise\n' });
});

test("the editor's MCP servers, attachments and plans reach the agent, and each failure names its cause", async () => {
  const workspace = createWorkspace();
  const todos = [{ content: 'Echo', status: 'in_progress' }];
  const calls = [
    { name: 'todo_write', input: { todos } },
    { name: 'mcp__ide__echo', input: {} },
  ];
  const editor = await connect(
    workspace,
    scripted(workspace, [{ calls }, 'Done.', { error: 'The model is on fire.' }]),
  );
  const servers = [{ name: 'ide', command: process.execPath, args: [MCP_SERVER], env: [] }];
  const { sessionId } = await editor.open(workspace.cwd, servers);
  const uri = pathToFileURL(workspace.path('a b.txt')).href;
  const prompt = [
    { type: 'resource_link', name: 'a', uri },
    { type: 'resource', resource: { uri, text: 'Selected.' } },
  ];

  await editor.agent.request('session/prompt', { sessionId, prompt });
  expect(editor.calls()[1]).toMatchObject({
    status: 'completed',
    content: [{ content: { text: '```\necho ran\n```' } }],
  });
  expect(editor.of('plan')).toMatchObject([{ entries: todos }]);
  await expect(editor.prompt(sessionId)).rejects.toThrow('The model is on fire.');
  await expect(editor.prompt('nobody')).rejects.toThrow('"nobody" is not open');
  await expect(editor.open('relative')).rejects.toThrow('not the absolute path of a folder');
  await expect(editor.agent.request('session/set_mode', { sessionId, modeId: 'ghost' })).rejects.toThrow('not found');

  await editor.agent.request('session/load', { sessionId, cwd: workspace.cwd, mcpServers: [] });
  expect(editor.said('user_message_chunk')).toContain(`from="${workspace.path('a b.txt')}">\nSelected.`);
  expect(await editor.hangUp()).toMatchObject({ code: 0 });
});

test('a key is masked wherever the stream splits it', async () => {
  const words = `It is ${KEY}, not sk-`;
  for (let cut = 0; cut <= words.length; cut++) {
    let said = '';
    const peer = { notify: async (_, { update }) => void (said += update.content.text) };
    const services = { environment: { env: { OPENAI_API_KEY: KEY }, settings: {} }, all: () => [] };
    const editor = new Editor(peer, services, () => 'session');
    for (const piece of [words.slice(0, cut), words.slice(cut)]) editor.stream('agent_message_chunk', piece);
    await editor.caughtUp();
    expect(said).toBe('It is [secret], not sk-');
  }
});

test("an agent's questions reach the editor, as a form where it has them and else as buttons", async () => {
  const workspace = createWorkspace();
  const options = [{ label: 'Red', description: 'warm' }, { label: 'Blue' }];
  const questions = [
    { question: 'One?', options },
    { question: 'Several?', options, multiple: true },
    { question: 'Why?' },
  ];
  const flags = scripted(workspace, [{ calls: [{ name: 'ask_user', input: { questions } }] }, 'Done.']);
  const answered = async (editor) => {
    await editor.prompt((await editor.open()).sessionId);
    return editor.calls()[0].content[0].content.text.match(/(?<=Answer: ).*/g);
  };
  const content = { question1: 'Blue', question2: ['Red', 'Blue'], question3: 'Taste' };
  const withForms = await connect(workspace, flags, undefined, () => ({ action: 'accept', content }));
  expect(await answered(withForms)).toEqual(['Blue', 'Red, Blue', 'Taste']);
  expect(withForms.questions[0].requestedSchema.properties.question1.oneOf[0]).toMatchObject({ const: 'Red' });

  const plain = await connect(workspace, flags, ({ options }) =>
    choose(options.find(({ name }) => name === 'Blue').optionId),
  );
  expect(await answered(plain)).toEqual(['Blue', ...Array(2).fill(expect.stringContaining('next message'))]);
  expect(plain.said()).toMatch(/asks: Several\?[^]*asks: Why\?/);
});

test("errors have the protocol's codes, and an approval offers the wider rule", async () => {
  const workspace = createWorkspace();
  const writes = ['a', 'b'].map((path) => ({ name: 'write', input: { path, content: '' } }));
  const editor = await connect(workspace, scripted(workspace, [{ calls: writes }, 'Done.']), () =>
    choose('conversation'),
  );
  const { sessionId } = await editor.open();
  await editor.prompt(sessionId);
  expect([editor.questions.length, workspace.exists('b')]).toEqual([1, true]);

  const keyless = await connect(workspace, ['--model', 'openai/any']);
  const attempts = [
    editor.prompt('unknown'),
    editor.agent.request('session/load', { sessionId: 'unknown', cwd: workspace.cwd, mcpServers: [] }),
    editor.open('relative'),
    editor.agent.request('session/set_mode', { sessionId, modeId: 'nobody' }),
    keyless.open().then((opened) => keyless.prompt(opened.sessionId)),
  ];
  const codes = await Promise.all(attempts.map((attempt) => attempt.catch(({ code }) => code)));
  expect(codes).toEqual([-32002, -32002, -32602, -32602, -32000]);
});

test("the user's commands are offered after the session's own answer, and expanded when sent", async () => {
  const workspace = createWorkspace({
    '.claude/commands/fix.md': '---\ndescription: Fixes it.\nargument-hint: NUMBER\n---\nFix issue $ARGUMENTS.',
  });
  const editor = await connect(workspace, scripted(workspace, ['Done.']));
  const { sessionId } = await editor.open();
  await editor.prompt(sessionId, '/fix 7');
  const { stdout } = await editor.hangUp();
  const [{ availableCommands }] = editor.of('available_commands_update');
  expect(availableCommands).toContainEqual({ name: 'fix', description: 'Fixes it.', input: { hint: 'NUMBER' } });
  expect(stdout.indexOf('availableModes')).toBeLessThan(stdout.indexOf('availableCommands'));
  expect((await troupe(workspace, ['session', 'show'])).stdout).toContain('> Fix issue 7.');
});
