import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, test } from '@jest/globals';
import { call, createWorkspace, onCleanUp } from '@troupejs/testing';
import { cleanEnvironment, CLI, scripted } from '#test/cli';
import { claudeAgent, command } from '#test/command';

const KEY = 'sk-made-up-0123456789';
const write = (path) => call('Write', { file_path: path, content: 'new\n' });
const openCode = (name, fields) => ({ [`.opencode/agent/${name}.md`]: `---\ndescription: d\n${fields}\n---\nGo.\n` });
const FILES = {
  ...claudeAgent('reader', 'tools: Read'),
  ...claudeAgent('writer', 'tools: Write, Bash'),
  ...claudeAgent('slow', 'tools: Read'),
  ...openCode('team/helper', 'mode: subagent'),
  ...openCode('boss', 'mode: primary'),
  '.claude/commands/touch.md': '---\nallowed-tools: Bash(touch:*)\n---\n!`touch touched`\n',
};
const SCRIPT = {
  reader: [write('out.txt'), `I found ${KEY}.`],
  writer: [write('one.txt'), write('two.txt'), 'Done.'],
  slow: [{ text: 'Late.', delayMs: 60_000 }],
  '*': [call('task', { subagent_type: 'writer', description: 'd', prompt: 'Go.' }), 'Done.'],
};

async function connect(flags, { era, fill, files = {}, script = SCRIPT } = {}) {
  const workspace = createWorkspace({ ...FILES, ...files });
  const options = { capabilities: fill ? { elicitation: {} } : {}, versionNegotiation: era && { mode: { pin: era } } };
  const client = new Client({ name: 'host', version: '1' }, options);
  if (fill) client.setRequestHandler('elicitation/create', ({ params }) => fill(params));
  const args = [CLI, 'mcp', 'serve', ...scripted(workspace, script), ...flags];
  const env = cleanEnvironment(workspace, { ANTHROPIC_API_KEY: KEY });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, cwd: workspace.cwd, stderr: 'ignore' }),
  );
  onCleanUp(() => client.close());
  const ask = (name, prompt = 'Go.', more = {}) => client.callTool({ name, arguments: { prompt } }, more);
  return { workspace, client, ask };
}

test('each callable agent is a tool that keeps its limits, even with full access', async () => {
  const { workspace, client, ask } = await connect(['--permission-mode', 'full-access', '--trust']);
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['claude_reader', true],
    ['claude_slow', true],
    ['claude_writer', false],
    [expect.stringMatching(/^opencode_team_helper_\w{8}$/), false],
  ]);

  const read = await ask('claude_reader', '/touch');
  expect(read).toMatchObject({
    isError: false,
    structuredContent: { text: 'I found [secret].', denials: [{ tool: 'Write' }] },
  });
  expect(read.content).toMatchObject([
    { text: 'I found [secret].' },
    { text: expect.stringContaining('Write was refused') },
  ]);
  const helped = await ask(tools[3].name);
  expect(helped.structuredContent).toMatchObject({ status: 'done', children: [], denials: [{ tool: 'task' }] });
  expect(['out.txt', 'touched', 'one.txt'].filter((path) => workspace.exists(path))).toEqual([]);

  await expect(ask('opencode_boss')).rejects.toThrow('No agent is offered as "opencode_boss"');
  expect(await ask('claude_reader', ' ')).toMatchObject({ isError: true });
});

test('with no way to ask, a call that needs approval is refused, and the flags are the ceiling', async () => {
  const { workspace, client, ask } = await connect([
    '--agent',
    'writer',
    '--permission-mode',
    'ask',
    '--allow',
    'write(two.txt)',
  ]);
  expect((await client.listTools()).tools).toHaveLength(1);
  expect(await ask('claude_writer')).toMatchObject({ isError: true, structuredContent: { status: 'denied' } });
  expect([workspace.exists('one.txt'), workspace.exists('two.txt')]).toEqual([false, true]);
});

test('an agent that finds this server in the configuration cannot call it', async () => {
  const mcpServers = { troupe: { command: process.execPath, args: [CLI, 'mcp', 'serve'] } };
  const files = { ...claudeAgent('free'), '.mcp.json': { mcpServers } };
  const script = [call('mcp__troupe__claude_free', { prompt: 'Again.' }), 'Done.'];
  const { ask } = await connect(['--trust', '--permission-mode', 'full-access'], { files, script });
  const { denials } = (await ask('claude_free')).structuredContent;
  expect(denials).toMatchObject([{ by: 'policy', reason: expect.stringContaining('another Troupe') }]);
});

describe.each([undefined, '2026-07-28'])('with the protocol pinned to %s', (era) => {
  test('approvals are put to the host, progress is reported, and a call can be cancelled', async () => {
    const [actions, forms] = [['accept', 'decline', 'cancel', 'cancel'], []];
    const fill = (form) => (forms.push(form), { action: actions.shift(), content: {} });
    const { workspace, ask } = await connect(['--permission-mode', 'ask'], { era, fill });

    const answered = await ask('claude_writer');
    expect(forms[0].message).toMatch(/^writer: .*\nwrite .*one\.txt\n[^]*\n\+new\n/);
    expect(answered.structuredContent).toMatchObject({
      status: 'done',
      filesChanged: ['one.txt'],
      denials: [{ by: 'user' }],
    });
    expect(workspace.exists('two.txt')).toBe(false);
    expect((await ask('claude_writer')).structuredContent.status).toBe('denied');

    const [stop, news] = [new AbortController(), []];
    const onprogress = (progress) => (news.push(progress), stop.abort());
    await expect(ask('claude_slow', 'Go.', { signal: stop.signal, onprogress })).rejects.toThrow('aborted');
    expect(news).toMatchObject([{ progress: 1, message: expect.stringContaining('claude:slow: started on') }]);
    await ask('claude_reader');
    const sessions = (await command(workspace, ['session', 'list', '--json'])).stdout;
    const { id } = Object.values(JSON.parse(sessions))
      .flat()
      .find(({ agent }) => agent === 'claude:slow');
    expect((await command(workspace, ['session', 'show', id, '--json'])).json().status).toBe('interrupted');
  });
});

test.each([
  [['--continue'], 'new conversation'],
  [['--agent', 'nobody'], 'not found'],
])('%j is refused at the start', async (flags, cause) => {
  const { code, stderr } = await command(createWorkspace(FILES), ['mcp', 'serve', ...flags]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});
