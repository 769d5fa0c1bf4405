import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { call, createWorkspace } from '@troupejs/testing';
import { scripted } from '#test/cli';
import { claudeAgent, command } from '#test/command';
import { afterRun, READ, server } from './support.ts';

const FILE = '.claude/agents/a.md';
const WRITE = call('Write', { file_path: 'y.txt', content: 'y' });
const listed = async (workspace, id) =>
  (await command(workspace, ['agent', 'list', '--json'])).json().agents.find((agent) => agent.id === id);

test('it says what it rests on, and writes nothing but a diff that git can apply', async () => {
  const text = claudeAgent('a', 'tools: Read, Bash')[FILE].replaceAll('\n', '\r\n');
  const { workspace, run, tighten } = await afterRun({ [FILE]: text }, [READ, WRITE]);
  await run();
  const { code, stdout, stderr } = await tighten();
  expect([code, workspace.read(FILE)]).toEqual([0, text]);
  expect(stdout).toContain(
    'claude:a: 2 runs in 2 sessions.\nIt used Read (2).\nIt tried, and was always refused, Write.',
  );
  expect(stderr).toContain('only 2 runs');
  execFileSync('git', ['apply'], { cwd: workspace.cwd, input: stdout, env: { PATH: process.env.PATH }, stdio: 'pipe' });
  expect(workspace.read(FILE)).toBe(text.replace(', Bash', ''));
});

test('it refuses without a run in which the model answered, and for a built-in agent', async () => {
  const { workspace, tighten } = await afterRun(claudeAgent('a', 'tools: Read'), [{ error: 'Down.' }]);
  expect(await tighten('--write')).toMatchObject({ code: 2, stderr: expect.stringContaining('no saved runs') });
  const builtin = await command(workspace, ['agent', 'tighten', 'troupe:default']);
  expect(builtin).toMatchObject({ code: 2, stderr: expect.stringContaining('not a file of yours') });
});

test('an agent that inherits its tools is given refusals, so that it never outdoes its caller', async () => {
  const { workspace, tighten } = await afterRun(claudeAgent('a', 'model: inherit'), [READ]);
  expect((await tighten('--write')).code).toBe(0);
  expect(workspace.read(FILE)).toMatch(/^disallowedTools: Write, .*mcp__\*$/m);
  expect(await listed(workspace, 'claude:a')).toMatchObject({ tools: ['Read'], can: ['read'] });
});

test('where that cannot be said, it takes --allow-wider', async () => {
  const [path, text] = ['.gemini/agents/a.md', claudeAgent('a')[FILE]];
  const { workspace, tighten } = await afterRun({ [path]: text }, [call('read_file', { file_path: 'x.txt' })]);
  const refused = await tighten('--write');
  expect([refused.code, workspace.read(path)]).toEqual([1, text]);
  expect(refused.stdout).toMatch(/Wider: gemini:a may now use what its caller lacks: read\.\n.*--allow-wider/);
  expect((await tighten('--write', '--allow-wider')).code).toBe(0);
  expect((await listed(workspace, 'gemini:a')).can).toEqual(['read']);
});

test('a format that cannot take the unused tools away says so', async () => {
  const files = { '.cursor/agents/a.md': claudeAgent('a')[FILE] };
  const { tighten } = await afterRun(files, [call('Write', { path: 'y.txt', contents: 'y' })]);
  const { code, stdout } = await tighten('--write');
  expect([code, stdout]).toEqual([1, expect.stringContaining('Cursor has no list of tools')]);
});

test.each([
  ['inherits', claudeAgent('b'), WRITE, ['Write', 'Agent']],
  ['has its own tools', claudeAgent('b', 'tools: Write'), WRITE, ['Agent']],
  [
    'is of another format',
    { '.opencode/agent/b.md': claudeAgent('b')['.claude/agents/b.md'] },
    call('write', { filePath: 'y.txt', content: 'y' }),
    ['Write', 'Agent'],
  ],
])('a subagent that %s can still do its work', async (_, child, work, kept) => {
  const delegation = call('Agent', { subagent_type: 'b', description: 'd', prompt: 'Go.' });
  const files = { ...claudeAgent('a', 'tools: Read, Write, WebFetch, Agent'), ...child };
  const { workspace, run, tighten } = await afterRun(files, { a: [delegation, 'Done.'], b: [work, 'Done.'] });
  await tighten('--write');
  expect((await listed(workspace, 'claude:a')).tools).toEqual(kept);
  expect((await run()).json().children).toMatchObject([{ status: 'done', denials: [] }]);
  expect((await command(workspace, ['agent', 'tighten', 'b', '--json'])).json().runs).toBe(2);
});

test('of its MCP servers it keeps the tools that it called', async () => {
  const mcpServers = { db: server('echo', 'drop'), mail: server('echo') };
  const files = { ...claudeAgent('a', 'tools: Read, mcp__db, mcp__mail'), '.mcp.json': { mcpServers } };
  const { workspace, run, tighten } = await afterRun(files, [call('mcp__db__echo', {})]);
  await tighten('--write');
  expect(workspace.read(FILE)).toContain('\ntools: mcp__db__echo\n');
  expect((await run()).json()).toMatchObject({ status: 'done', denials: [] });
});

test('a server that only a settings file names is seen by the check too', async () => {
  const files = {
    '.kiro/agents/a.json': '{ "name": "a", "includeMcpJson": true, "tools": ["*"] }',
    '.kiro/settings/mcp.json': { mcpServers: { db: server('echo', 'drop') } },
  };
  const { workspace, tighten } = await afterRun(files, [call('db___echo', {})]);
  await tighten('--write');
  expect(workspace.read('.kiro/agents/a.json')).toContain('"tools": ["@db/echo"] }');
});

test("a project's agent goes by the runs of all its folders, and a user's by those of every project", async () => {
  const own = claudeAgent('u', 'tools: Read, Bash')['.claude/agents/u.md'];
  const workspace = createWorkspace({
    ...claudeAgent('a', 'tools: Read, Bash'),
    '../other/.claude/agents/a.md': claudeAgent('a')[FILE],
    '~/.claude/agents/u.md': own,
    '.git/HEAD': '',
    'sub/x.txt': 'x',
  });
  const flags = scripted(workspace, [READ, 'Done.']);
  for (const folder of ['sub', '../other']) {
    for (const name of 'au')
      await command({ ...workspace, cwd: workspace.path(folder) }, ['run', '--agent', name, ...flags, 'Go.']);
  }
  const tighten = async (name) => (await command(workspace, ['agent', 'tighten', name, '--json', '--write'])).json();
  expect([await tighten('a'), await tighten('u')]).toMatchObject([{ runs: 1 }, { runs: 2, written: true }]);
  expect(workspace.read('~/.claude/agents/u.md')).toBe(own.replace(', Bash', ''));
});
