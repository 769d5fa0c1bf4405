import { expect, test } from '@jest/globals';
import { markdown, openProject } from '#test/formats';
import { delegatesOf } from '@troupejs/kit/powers';
import { loaderConformance } from '@troupejs/testing';
import copilot from '../src/index.ts';
import { writer } from '../src/writer.ts';

const agentFile = (fields = '') => markdown(`description: Works.\n${fields}`);
const open = (fields: string, files = {}, options?) =>
  openProject(copilot, { '.github/agents/it.agent.md': agentFile(fields), ...files }, options);

test.each(
  loaderConformance({
    plugins: [copilot],
    format: 'copilot',
    path: (name) => `.github/agents/${name}.agent.md`,
    reader: () => agentFile('tools: [read]'),
    writer: () => agentFile('tools: [edit]'),
    broken: () => agentFile('tools: 7'),
  }),
)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

test('an agent is named by its file, and a note beside it is none', async () => {
  const { statuses, agent } = await open('name: Release Scout', {
    '.github/agents/plain.md': agentFile(),
    '.github/agents/notes.md': '# Notes',
    '.github/chatmodes/old.chatmode.md': agentFile(),
    '~/.copilot/agents/it.agent.md': agentFile(),
  });
  expect(statuses).toEqual([
    'copilot:it project loaded',
    'copilot:plain project loaded',
    'copilot:old project loaded',
    'copilot:it user shadowed',
  ]);
  expect(agent('Release Scout').id).toBe('copilot:it');
});

test.each([
  ['[]', []],
  ['read', ['readFile']],
  ['GREP, WebSearch', ['textSearch', 'webSearch']],
  ['[search/*, edit/editFiles]', ['fileSearch', 'textSearch', 'createFile', 'editFiles']],
  ['[read/problems, read/terminalSelection, execute/runTests, edit/unheardOf]', ['problems']],
  ['[db/get]', ['mcp_db_get']],
  ['[db/*, "*/*"]', ['mcp_db_get', 'mcp_db_put']],
  ['[db]\nmcp-servers: { db: { command: db }, wiki: { command: wiki } }', ['mcp_db_get', 'mcp_db_put']],
])('tools: %j grants only what it says', async (listed, expected) => {
  const { tools } = await open(`tools: ${listed}`, {}, { mcp: ['db/get', 'db/put', 'wiki/get', 'edit/unheardOf'] });
  expect(tools('it')).toEqual(expected);
});

test('createFile alone overwrites nothing', async () => {
  const { attempt } = await open('tools: [edit/createFile]', { old: 'old' });
  expect((await attempt('it', 'createFile', { filePath: 'new', content: '' })).outcome).toBe('ran');
  expect((await attempt('it', 'createFile', { filePath: 'old', content: '' })).outcome).toBe('refused');
});

test.each([
  ['', 'all', true],
  ['user-invokable: false', 'subagent', true],
  ['infer: false', 'primary', false],
  ['infer: false\ndisable-model-invocation: false', 'all', true],
  ['user-invocable: false\ndisable-model-invocation: true', 'subagent', false],
])('%j decides who may start it', async (fields, mode, callable) => {
  expect((await open(fields)).agent('it')).toMatchObject({ mode, delegation: { callable } });
});

test('agents limits whom it calls, by display name or file', async () => {
  const others = {
    '.github/agents/a.agent.md': agentFile('name: QA Lead'),
    '.github/agents/b.agent.md': agentFile(),
    '.github/agents/c.agent.md': agentFile(),
  };
  const { agent, catalog } = await open('agents: [QA Lead, b]', others);
  expect(delegatesOf(agent('it'), catalog).map(({ id }) => id)).toEqual(['copilot:a', 'copilot:b']);
  expect((await open('tools: [read, agent]\nagents: []')).tools('it')).toEqual(['readFile']);
});

test.each([
  ['Claude Sonnet 4.5 (copilot)', 'claude-sonnet-4-5'],
  ['GPT-4.1', 'gpt-4.1'],
  ['[GPT-5 (copilot), Gemini 3 Pro]', 'gemini-3-pro'],
  ['[GPT-5, GPT-4.1]', 'gpt-5'],
])('the model %s is %s', async (written, id) => {
  const settings = { models: { 'gemini-*': 'scripted/model' } };
  expect((await open(`model: ${written}`, {}, { settings })).agent('it').model).toBe(id);
});

test('a handoff is suggested, and never followed', async () => {
  const fields = 'handoffs: [{ label: Build, agent: Builder, prompt: Do it., send: true }]';
  const { run, requests } = await open(fields, { '.github/agents/b.agent.md': agentFile('name: Builder') });
  expect((await run({ agent: 'it' })).notices).toEqual(['Build: switch to copilot:b and send "Do it."']);
  expect(requests).toHaveLength(1);
});

test('an agent with hooks does not run without them', async () => {
  const { run } = await open('hooks: { PreToolUse: [{ type: command, command: guard }] }');
  await expect(run({ agent: 'it' })).rejects.toThrow(/only guard.*troupe trust/);
});

test("a server's variables are expanded in every spelling, once the project is trusted", async () => {
  const args = ['$KEY', '${KEY}', '${NONE:-other}', '${{ secrets.KEY }}', '${env:KEY}'];
  const files = { '.vscode/mcp.json': { servers: { db: { type: 'local', command: 'db', args, tools: ['get'] } } } };
  const load = async (trusted) => (await (await open('', files, { trusted, env: { KEY: 'k' } })).servers()).servers;
  expect(await load(true)).toMatchObject([
    { includeTools: ['get'], transport: { args: ['k', 'k', 'other', 'k', 'k'] } },
  ]);
  expect(await load(false)).toMatchObject([{ off: 'untrusted', transport: { args } }]);
});

test.each([
  [
    ['readFile', 'textSearch', 'fileSearch'],
    ['read', 'search'],
  ],
  [
    ['textSearch', 'createFile', 'fetch'],
    ['search/textSearch', 'edit/createFile', 'web/fetch'],
  ],
])('the writer uses an alias only for an agent that has all of it: %j', async (tools, written) => {
  const [{ text }] = await writer.files({
    name: 'it',
    description: 'Works.',
    mode: 'all',
    prompt: '',
    tools,
    servers: [],
  });
  expect(text.match(/(?<=^ {2}- ).*/gm)).toEqual(written);
});
