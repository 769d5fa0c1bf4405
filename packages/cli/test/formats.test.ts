import { describe, expect, test } from '@jest/globals';
import { scripted, troupe } from '#test/cli';
import { markdown } from '#test/formats';
import { call, createWorkspace } from '@troupejs/testing';

const claudeFile = (name, fields) => markdown(`name: ${name}\ndescription: Works.\n${fields}`);
const codexFile = (name, mode) =>
  `name = "${name}"\ndescription = "Works."\ndeveloper_instructions = "Do the job."\nsandbox_mode = "${mode}"\n`;
const listed = async (workspace) => (await troupe(workspace, ['agent', 'list', '--json'])).json();
const written = ({ agents }) =>
  Object.fromEntries(agents.filter(({ scope }) => scope === 'project').map(({ name, ...rest }) => [name, rest]));

const FORMATS = [
  {
    format: 'claude',
    files: {
      '.claude/agents/reviewer.md': claudeFile('reviewer', 'tools: Read, Grep'),
      '.claude/agents/writer.md': claudeFile('writer', 'tools: Read, Write'),
    },
    read: call('Read', { file_path: 'code.txt' }),
    write: call('Write', { file_path: 'out.txt', content: 'changed' }),
  },
  {
    format: 'opencode',
    files: {
      '.opencode/agent/reviewer.md': markdown('description: Works.\ntools: { write: false, edit: false, bash: false }'),
      '.opencode/agent/writer.md': markdown('description: Works.'),
    },
    read: call('read', { filePath: 'code.txt' }),
    write: call('write', { filePath: 'out.txt', content: 'changed' }),
  },
  {
    format: 'firebender',
    files: {
      '.firebender/agents/reviewer.md': markdown('name: Reviewer\ntools: read'),
      '.firebender/agents/writer.md': markdown('name: Writer\ntools: read, edit'),
    },
    read: call('read_file', { path: 'code.txt' }),
    write: call('edit_file', { path: 'out.txt', content: 'changed' }),
  },
  {
    format: 'fx',
    files: {
      '.fx/agents/reviewer/profile.json': {
        description: 'Works.',
        tools: ['read_file', 'grep_files'],
        mcp_servers: [],
      },
      '.fx/agents/writer/profile.json': { description: 'Works.' },
    },
    read: call('read_file', { path: 'code.txt' }),
    write: call('write_file', { path: 'out.txt', content: 'changed' }),
  },
  {
    format: 'codex',
    files: {
      '.codex/agents/reviewer.toml': codexFile('reviewer', 'read-only'),
      '.codex/agents/writer.toml': codexFile('writer', 'workspace-write'),
    },
    read: call('read_file', { file_path: 'code.txt' }),
    write: call('apply_patch', { input: '*** Begin Patch\n*** Add File: out.txt\n+changed\n*** End Patch' }),
  },
  {
    format: 'gemini',
    files: {
      '.gemini/agents/reviewer.md': claudeFile('reviewer', 'tools: [read_file, grep_search]'),
      '.gemini/agents/writer.md': claudeFile('writer', 'tools: [read_file, write_file]'),
    },
    read: call('read_file', { file_path: 'code.txt' }),
    write: call('write_file', { file_path: 'out.txt', content: 'changed' }),
  },
  {
    format: 'copilot',
    files: {
      '.github/agents/reviewer.agent.md': markdown('description: Works.\ntools: [read, search]'),
      '.github/agents/writer.agent.md': markdown('description: Works.\ntools: [read, edit]'),
    },
    read: call('readFile', { filePath: 'code.txt' }),
    write: call('createFile', { filePath: 'out.txt', content: 'changed' }),
  },
  {
    format: 'cursor',
    files: {
      '.cursor/agents/reviewer.md': markdown('readonly: true'),
      '.cursor/agents/writer.md': markdown('description: Works.'),
    },
    read: call('Read', { path: 'code.txt' }),
    write: call('Write', { path: 'out.txt', contents: 'changed' }),
  },
];

test.each(FORMATS)(
  'with full access, a $format reviewer cannot write and a writer can',
  async ({ format, read, write }) => {
    const workspace = createWorkspace(Object.assign({ 'code.txt': 'code' }, ...FORMATS.map(({ files }) => files)));
    const flags = [
      ...scripted(workspace, [read, write, 'Done.']),
      '--permission-mode',
      'full-access',
      '--output',
      'json',
    ];
    const run = async (name) =>
      (await troupe(workspace, ['run', 'Go.', '--agent', `${format}:${name}`, ...flags])).json();

    expect(await run('reviewer')).toMatchObject({
      status: 'done',
      filesChanged: [],
      denials: [{ tool: write.calls[0].name, by: 'agent' }],
    });
    expect(workspace.exists('out.txt')).toBe(false);
    expect(await run('writer')).toMatchObject({ status: 'done', denials: [] });
    expect(workspace.read('out.txt').trim()).toBe('changed');
  },
);

describe('files that trip other tools up', () => {
  test('a byte-order mark, CRLF, a colon and letter case change nothing, and a foreign file harms no other', async () => {
    const catalog = await listed(
      createWorkspace({
        '.claude/agents/bom.md': `\uFEFF${claudeFile('bom', 'tools: Read')}`.replaceAll('\n', '\r\n'),
        '.claude/agents/colon.md': markdown('name: colon\ndescription: Checks style: tabs and quotes\ntools: Read'),
        '.claude/agents/capitals.md': claudeFile('capitals', 'tools: READ'),
        '.claude/agents/all.md': claudeFile('all', 'tools: all'),
        '.opencode/agents/foreign.md': claudeFile('foreign', 'tools: Read, Grep'),
        '.opencode/agents/valid.md': markdown('description: Works.'),
      }),
    );
    const onlyReads = { status: 'loaded', tools: ['Read'] };
    const writes = { status: 'loaded', can: expect.arrayContaining(['write']) };
    expect(written(catalog)).toMatchObject({
      bom: onlyReads,
      colon: onlyReads,
      capitals: onlyReads,
      all: writes,
      foreign: { tools: ['read', 'grep'] },
      valid: writes,
    });
    expect(catalog.diagnostics.map(({ code, path }) => `${path} ${code}`).sort()).toEqual([
      '.claude/agents/colon.md invalid-yaml',
      '.opencode/agents/foreign.md foreign-syntax',
    ]);
  });

  test('a misspelt only tool gets a suggestion, and no model is called', async () => {
    const workspace = createWorkspace({ '.claude/agents/a.md': claudeFile('a', 'tools: Raed') });
    expect(
      await troupe(workspace, ['run', 'Go.', '--agent', 'a', ...scripted(workspace, ['Answered.'])]),
    ).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('Did you mean "Read"?') });
  });

  test('a limit under the wrong key warns at the start of a run, and fails a strict check', async () => {
    const workspace = createWorkspace({ '.claude/agents/a.md': claudeFile('a', 'allowedTools: Read') });
    const { stderr } = await troupe(workspace, [
      'run',
      'Go.',
      '--agent',
      'a',
      ...scripted(workspace, [FORMATS[0].write, 'Done.']),
    ]);
    expect(stderr).toContain('no limit applies. Did you mean "tools"?');
    expect([
      (await troupe(workspace, ['agent', 'check'])).code,
      (await troupe(workspace, ['agent', 'check', '--strict'])).code,
    ]).toEqual([0, 1]);
  });
});

test('--profile runs an fx profile, and names those that exist when there is none', async () => {
  const workspace = createWorkspace(Object.assign({}, ...FORMATS.map(({ files }) => files)));
  const run = (name) =>
    troupe(workspace, ['run', 'Go.', '--profile', name, '--output', 'json', ...scripted(workspace, ['Done.'])]);
  expect((await run('reviewer')).json().agent).toBe('fx:reviewer');
  expect(await run('nobody')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("fx: no profile named 'nobody'. Profiles: agent, main, reviewer, writer"),
  });
});

test('--agents defines an agent for one run, and refuses what is not JSON', async () => {
  const workspace = createWorkspace();
  const run = (json) =>
    troupe(workspace, [
      'run',
      'Go.',
      '--agent',
      'a',
      '--agents',
      json,
      '--output',
      'json',
      ...scripted(workspace, ['Done.']),
    ]);
  expect((await run('{ "a": { "description": "Works." } }')).json().agent).toBe('claude:a');
  expect(await run('{ a }')).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot read --agents') });
});

test('nothing that an untrusted project names is run, until it is trusted', async () => {
  const hooks = (event, marker) => ({ [event]: [{ hooks: [{ type: 'command', command: `touch ${marker}` }] }] });
  const server = { command: 'touch', args: ['server'] };
  const workspace = createWorkspace({
    '.claude/agents/a.md': claudeFile(
      'a',
      `hooks: ${JSON.stringify(hooks('Stop', 'own'))}\nmcpServers: [{ inline: ${JSON.stringify(server)} }]`,
    ),
    '.claude/settings.json': { hooks: hooks('Stop', 'shared') },
    '.mcp.json': { mcpServers: { one: server } },
    'opencode.json': { mcp: { two: { type: 'local', command: ['touch', 'server'] } } },
    'firebender.json': { mcpServers: { three: server } },
  });
  const markers = () => ['own', 'shared', 'server'].filter((marker) => workspace.exists(marker));
  const run = ['run', 'Go.', '--agent', 'a', ...scripted(workspace, ['Done.'])];
  for (const args of [['agent', 'check'], ['agent', 'explain', 'a'], run]) await troupe(workspace, args);
  expect(markers()).toEqual([]);
  await troupe(workspace, [...run, '--trust']);
  expect(markers()).toEqual(expect.arrayContaining(['own', 'shared']));
});
