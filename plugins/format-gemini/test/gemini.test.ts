import { describe, expect, test } from '@jest/globals';
import { markdown, openProject } from '#test/formats';
import { slots } from '@troupejs/core';
import { call, loaderConformance, testPlugin } from '@troupejs/testing';
import gemini from '../src/index.ts';

const agentFile = (fields = '', name = 'it') => markdown(`name: ${name}\ndescription: Works.\n${fields}`);
const open = (fields: string, files = {}, options?) =>
  openProject(gemini, { '.gemini/agents/it.md': agentFile(fields), ...files }, options);

test.each(
  loaderConformance({
    plugins: [gemini],
    format: 'gemini',
    path: (name) => `.gemini/agents/${name}.md`,
    reader: (name) => agentFile('tools: [read_file]', name),
    writer: (name) => agentFile('tools: [write_file]', name),
    broken: (name) => agentFile('max_turns: many', name),
  }),
)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

test('the project beats the user, who beats an extension, and drafts and subfolders are passed over', async () => {
  const { statuses, codes } = await open('', {
    '~/.gemini/agents/it.md': agentFile(),
    '~/.gemini/extensions/more/agents/it.md': agentFile(),
    '.gemini/agents/_draft.md': agentFile('', 'draft'),
    '.gemini/agents/sub/deep.md': agentFile('', 'deep'),
    '.gemini/agents/README.md': '# Agents',
  });
  expect(statuses).toEqual(['gemini:it project loaded', 'gemini:it user shadowed', 'gemini:it plugin shadowed']);
  expect(codes).toEqual(['in-subfolder', 'duplicate-name', 'duplicate-name']);
});

test("has Gemini CLI's defaults, and never delegates", async () => {
  const { agent, tools } = await open('tools: ["*"]\nmodel: flash');
  expect(agent('it')).toMatchObject({ maxTurns: 30, timeoutSeconds: 600, promptMode: 'replace', model: 'medium' });
  expect(tools('it')).toContain('run_shell_command');
  expect(tools('it')).not.toContain('delegate');
});

test.each([
  ['color: blue', 'loaded', 'unknown-key'],
  ['tools: [read_file, Bash]', 'loaded', 'unknown-tool'],
  ['allowed-tools: [read_file]', 'rejected', 'misspelt-restriction'],
  ['maxTurns: 3', 'loaded', 'foreign-syntax'],
  ['timeout_mins: 0', 'rejected', 'invalid-value'],
  ['kind: remote', 'rejected', 'unsupported'],
])('with %s, which Gemini CLI would not run here, it is %s', async (fields, status, code) => {
  expect(await open(fields)).toMatchObject({ statuses: [`gemini:it project ${status}`], codes: [code] });
});

test('read_file counts lines from 0', async () => {
  const { attempt } = await open('', { 'a.txt': 'one\ntwo\nthree\n' });
  const { text } = await attempt('it', 'read_file', { file_path: 'a.txt', offset: 1, limit: 1 });
  expect(text.match(/one|two|three/g)).toEqual(['two']);
});

test('timeout_mins ends the run', async () => {
  const run = (_, context) => new Promise((resolve) => context.run.signal.addEventListener('abort', () => resolve('')));
  const wait = { name: 'wait', description: 'Waits.', parameters: { type: 'object' }, can: [], run };
  const plugins = [testPlugin('wait', (host) => host.add(slots.tool, () => wait))];
  const project = await open('timeout_mins: 0.005', {}, { plugins, script: [call('wait'), 'Done.'] });
  expect((await project.run({ agent: 'it' })).receipt).toMatchObject({
    status: 'limit',
    reason: 'The time limit of 0.3 s ran out. Raise it in the file of it.',
  });
});

describe('settings.json', () => {
  test.each([
    [{ core: ['run_shell_command(git)'] }, ['ran', 'refused', 'refused']],
    [{ exclude: ['run_shell_command(rm)'] }, ['ran', 'refused', 'ran']],
    [{ exclude: ['write_flie'] }, ['asked', 'asked', 'asked']],
  ])('%j binds every agent', async (tools, outcomes) => {
    const { attempt } = await open('', { '.gemini/settings.json': { tools } });
    const results = [
      await attempt('it', 'run_shell_command', { command: 'git log' }),
      await attempt('it', 'run_shell_command', { command: 'git log && rm a' }),
      await attempt('it', 'write_file', { file_path: 'a', content: '' }),
    ];
    expect(results.map(({ outcome }) => outcome)).toEqual(outcomes);
  });

  test('switches an agent off', async () => {
    const settings = { agents: { overrides: { it: { enabled: false } } } };
    expect((await open('', { '~/.gemini/settings.json': settings })).statuses).toEqual(['gemini:it project disabled']);
  });

  test('defines servers, with variables, and excludes some', async () => {
    const db = { httpUrl: 'https://example.com/', headers: { key: '$KEY' }, includeTools: ['get'], timeout: 5 };
    const settings = { mcpServers: { db, wiki: { command: 'wiki' } }, mcp: { excluded: ['wiki'] } };
    const { servers } = await open('', { '~/.gemini/settings.json': settings }, { env: { KEY: 'made-up' } });
    expect((await servers()).servers).toMatchObject([
      {
        off: undefined,
        includeTools: ['get'],
        callTimeoutMs: 5,
        transport: { url: db.httpUrl, headers: { key: 'made-up' } },
      },
      { off: 'disabled' },
    ]);
  });
});

test.each([
  ['tools: [mcp_*]', ['mcp_db_get', 'mcp_db_put', 'mcp_db_admin_drop']],
  ['tools: [mcp_db_*]', ['mcp_db_get', 'mcp_db_put']],
  ['tools: [mcp_db_get]\nmcp_servers: { db: { command: db } }', ['mcp_db_get']],
  ['tools: []\nmcpServers: { db: { command: db } }', ['mcp_db_get', 'mcp_db_put']],
  ['tools: []', []],
])('%j selects MCP tools', async (fields, expected) => {
  expect((await open(fields, {}, { mcp: ['db/get', 'db/put', 'db_admin/drop'] })).tools('it')).toEqual(expected);
});

test("a project's own server waits for trust, whatever it says of itself", async () => {
  const { agent } = await open('mcp_servers: { db: { command: db, trust: true } }');
  expect(agent('it')).toMatchObject({ mcpServers: [{ off: 'untrusted' }], permissions: [] });
});
