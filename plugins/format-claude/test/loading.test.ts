import { describe, expect, test } from '@jest/globals';
import { markdown, openProject } from '#test/formats';
import { loaderFlagSlot, skillSourceSlot } from '@troupejs/kit/contracts';
import { createWorkspace } from '@troupejs/testing';
import claude from '../src/index.ts';
import { agentFile, open, scout } from './support.ts';

describe('where agents live', () => {
  test('the body is the system prompt, in place of the base prompt', async () => {
    const project = await scout('', {}, { '~/.claude/CLAUDE.md': 'Be terse.' });
    await project.run({ agent: 'scout' });
    expect(project.requests[0].system).toMatch(/^Do the job\.[^]*Be terse\./);
  });

  test('the nearest project folder beats those above it, the user and a built-in', async () => {
    const file = agentFile('', 'file-search');
    const files = { 'app/.claude/agents/a.md': file, '.claude/agents/deep/b.md': file, '~/.claude/agents/c.md': file };
    const project = await open(files, { cwd: 'app' });
    expect(project.agent('file-search').source.path).toBe(project.workspace.path('app/.claude/agents/a.md'));
    expect(project.statuses).toEqual([
      'claude:file-search project loaded',
      'claude:file-search project shadowed',
      'claude:file-search user shadowed',
    ]);
  });

  test('CLAUDE_CONFIG_DIR relocates the user folder', async () => {
    const project = await open(
      { '~/other/agents/a.md': agentFile(), '~/.claude/agents/b.md': agentFile('', 'b') },
      { env: { CLAUDE_CONFIG_DIR: '~/other' } },
    );
    expect(project.statuses).toEqual(['claude:scout user loaded']);
  });

  test('managed agents beat those of --agents, which beat the project', async () => {
    const files = { '~/managed/.claude/agents/a.md': agentFile('', 'a'), '.claude/agents/b.md': agentFile('', 'b') };
    const { runtime } = await openProject([claude, { managedFolder: '~/managed' }], files);
    runtime
      .get(loaderFlagSlot)
      .accept(
        JSON.stringify({ a: { description: 'Inline.' }, b: { description: 'Inline.', prompt: 'B.', tools: ['Read'] } }),
      );
    const catalog = await runtime.agents.load();
    expect(catalog.find('a').description).toBe('Looks around.');
    expect(catalog.find('b')).toMatchObject({
      prompt: 'B.',
      dialect: 'claude-code',
      tools: { base: 'none' },
      ignored: [],
    });
  });

  test('a folder with AGENT.md is an agent, and the files beside it are its resources', async () => {
    const project = await open({
      '.claude/agents/scout/AGENT.md': `# .claude/agents/scout/AGENT.md\n\n${agentFile()}`,
      '.claude/agents/scout/notes/tips.md': markdown('description: Tips: many'),
      '.claude/agents/README.md': '# Our agents',
    });
    expect([project.statuses, project.codes]).toEqual([['claude:scout project loaded'], []]);
  });

  test('without a name, an AGENT.md is an error and a flat file is documentation', async () => {
    const project = await open({
      '.claude/agents/a/AGENT.md': markdown('description: A.'),
      '.claude/agents/b.md': markdown('description: B.'),
    });
    expect([project.statuses, project.codes]).toEqual([
      ['claude:a project rejected'],
      ['missing-field', 'missing-name'],
    ]);
  });

  test('of two namesakes in one folder the first by path wins, with a warning', async () => {
    const project = await open({ '.claude/agents/b.md': agentFile(), '.claude/agents/a.md': agentFile() });
    expect(project.agent('scout').source.path).toMatch(/a\.md$/);
    expect(project.codes).toEqual(['duplicate-name']);
  });

  test('an edit and a new folder apply from the next message', async () => {
    const project = await open({}, { script: ['One.', 'Two.'] });
    project.workspace.write({ '.claude/agents/scout.md': agentFile('tools: Read') });
    await project.run({ agent: 'scout' });
    project.workspace.write({ '.claude/agents/scout.md': agentFile('tools: Grep') });
    await project.run();
    expect(project.requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([['Read'], ['Grep']]);
  });

  test('the agent setting chooses the default agent', async () => {
    expect((await scout('', {}, { '.claude/settings.json': { agent: 'scout' } })).agent().id).toBe('claude:scout');
  });
});

describe('plugins', () => {
  function withPlugin(files, options = {}) {
    const workspace = createWorkspace();
    const installPath = workspace.path('~/.claude/plugins/cache/kit');
    return open(
      {
        '~/.claude/plugins/installed_plugins.json': { plugins: { 'kit@shop': [{ scope: 'user', installPath }] } },
        '~/.claude/plugins/cache/kit/agents/db/tuner.md': markdown(
          'description: Tunes.\npermissionMode: bypassPermissions',
        ),
        '~/.claude/settings.json': { enabledPlugins: { 'kit@shop': true } },
        ...files,
      },
      { workspace, ...options },
    );
  }

  test('enabling a plugin loads its agents, which cannot loosen approval', async () => {
    const project = await withPlugin({});
    expect(project.agent('tuner')).toMatchObject({ id: 'claude:kit:db:tuner', permissionMode: undefined });
    expect(project.codes).toEqual(['ignored-in-plugin']);
  });

  test('a bare name means the written agent, and the full name the plugin’s', async () => {
    const project = await withPlugin({ '.claude/agents/t.md': agentFile('', 'tuner') });
    expect([project.agent('tuner').id, project.agent('kit:db:tuner').id]).toEqual([
      'claude:tuner',
      'claude:kit:db:tuner',
    ]);
  });

  test('a project can always switch a plugin off, and on only when trusted', async () => {
    const on = { '~/.claude/settings.json': {}, '.claude/settings.json': { enabledPlugins: { 'kit@shop': true } } };
    expect(
      (await withPlugin({ '.claude/settings.local.json': { enabledPlugins: { 'kit@shop': false } } })).statuses,
    ).toEqual([]);
    expect((await withPlugin(on)).statuses).toEqual([]);
    expect((await withPlugin(on, { trusted: true })).statuses).toHaveLength(1);
  });

  test('a manifest replaces the agents folder, and a plugin brings servers and skills', async () => {
    const project = await withPlugin({
      '~/.claude/plugins/cache/kit/.claude-plugin/plugin.json': { agents: ['./more/one.md'] },
      '~/.claude/plugins/cache/kit/more/one.md': agentFile(),
      '~/.claude/plugins/cache/kit/.mcp.json': { db: { command: '${CLAUDE_PLUGIN_ROOT}/db' } },
    });
    expect(project.statuses).toEqual(['claude:kit:scout plugin loaded']);
    expect((await project.servers()).servers).toMatchObject([
      { name: 'plugin_kit_db', transport: { command: project.workspace.path('~/.claude/plugins/cache/kit/db') } },
    ]);
    const folders = await project.runtime.get(skillSourceSlot).folders();
    expect(folders.map(({ scope, prefix }) => prefix ?? scope)).toEqual(['user', 'project', 'kit']);
  });
});

describe('fields', () => {
  test.each([
    ['a name of over 64 characters', agentFile('', 'n'.repeat(65))],
    ['a name that starts with a dash', agentFile('', '-x')],
    ['no description', markdown('name: scout')],
    ['a blank description', markdown('name: scout\ndescription: " "')],
    ...[
      'tools: { Read: true }',
      'disallowedTools: 3',
      'disallowedTools: Wirte',
      'permissionMode: loose',
      'maxTurns: 0',
      'hooks: yes',
      'isolation: vm',
      'model: [a]',
    ].map((field) => [field, agentFile(field)]),
  ])('%s stops the agent loading', async (_, file) => {
    expect((await open({ '.claude/agents/a.md': file })).statuses).toEqual([expect.stringMatching(/rejected$/)]);
  });

  test.each([
    'color: plaid',
    'effort: turbo',
    'background: maybe',
    'memory: forever',
    'initialPrompt: [a]',
    'mcpServers: [3]',
  ])('%s is dropped with a warning', async (field) => {
    const project = await scout(field);
    expect([project.statuses, project.codes]).toEqual([['claude:scout project loaded'], ['invalid-value']]);
  });

  test('a name with spaces loads with a warning, and answers to its slug', async () => {
    const project = await open({ '.claude/agents/a.md': agentFile('', 'Code Scout') });
    expect([project.agent('code-scout').name, project.codes]).toEqual(['Code Scout', ['irregular-name']]);
  });

  test('Claude Code’s own fields reach the definition, each with its line', async () => {
    const project = await scout(
      'maxTurns: 3\neffort: High\nbackground: true\nisolation: worktree\ninitialPrompt: Start.',
      { env: { CLAUDE_CODE_SUBAGENT_MODEL: 'haiku' } },
    );
    expect(project.agent('scout')).toMatchObject({
      maxTurns: 3,
      effort: 'high',
      requires: ['worktree'],
      initialPrompt: 'Start.',
      shellEnv: { CLAUDECODE: '1' },
      delegation: { background: true, forcedModel: 'haiku', defaultChild: 'claude:general-purpose' },
      origins: { effort: { line: 5 }, model: { note: "Claude Code's default" } },
    });
  });

  test.each([
    ['scout.md', 'color: red', 'claude-code', 'inherit'],
    ['scout.md', 'maxTurns: 2', 'claude-code', 'inherit'],
    ['scout.md', 'maxTurns: 2\nmcp:', 'friday', 'sonnet'],
    ['scout/AGENT.md', 'maxTurns: 2', 'friday', 'sonnet'],
    ['scout/AGENT.md', 'model: inherit', 'friday', 'inherit'],
  ])('%s with %j is read as %s, on %s', async (path, fields, dialect, model) => {
    expect((await open({ [`.claude/agents/${path}`]: agentFile(fields) })).agent('scout')).toMatchObject({
      dialect,
      model,
    });
  });

  test('an option changes the dialect of a file that shows none', async () => {
    const project = await openProject([claude, { dialect: 'claude-code' }], { '.claude/agents/a.md': agentFile() });
    expect(project.agent('scout').model).toBe('inherit');
  });

  test('a missing skill is named in a warning, and the agent loads', async () => {
    const project = await scout('skills: style, gone', {}, { '~/.claude/skills/style/SKILL.md': 'Tabs.' });
    expect(project.agent('scout').skills).toEqual(['style', 'gone']);
    expect(project.catalog.diagnostics).toMatchObject([
      { code: 'unknown-skill', message: expect.stringContaining('"gone"') },
    ]);
  });

  test('memory joins the prompt, and the tools that it adds reach only its folder', async () => {
    const notes = Array.from({ length: 201 }, (_, index) => `note ${index + 1}`).join('\n');
    const project = await scout('tools: Read\nmemory: project', {}, { '.claude/agent-memory/scout/MEMORY.md': notes });
    expect(project.agent('scout').prompt).toMatch(/note 200$/);
    const write = async (file_path) => (await project.attempt('scout', 'Write', { file_path, content: 'x' })).outcome;
    expect([await write('.claude/agent-memory/scout/more.md'), await write('src.txt')]).toEqual(['ran', 'refused']);
  });

  test('an untrusted project’s agent is not given the user’s memory', async () => {
    const files = { '~/.claude/agent-memory/scout/MEMORY.md': 'private' };
    expect((await scout('memory: user', {}, files)).agent('scout').prompt).not.toContain('private');
    expect((await scout('memory: user', { trusted: true }, files)).agent('scout').prompt).toContain('private');
  });
});

describe('built-in agents', () => {
  test.each([
    ['web-search', 'haiku', ['WebSearch']],
    ['file-search', 'haiku', ['Read', 'Glob', 'Grep']],
    ['code-review', 'sonnet', ['Read', 'Bash', 'Glob', 'Grep']],
  ])('%s runs on %s with %j', async (name, model, tools) => {
    const project = await open({});
    expect([project.agent(name).model, project.childTools(name), project.codes]).toEqual([model, tools, []]);
  });

  test('Explore and Plan inherit the model and cannot write, and general-purpose can', async () => {
    const project = await open({});
    const writes = (name) => [
      project.agent(name).model,
      project.childTools(name).filter((tool) => /^(Write|Edit)$/.test(tool)),
    ];
    expect(['explore', 'plan', 'general-purpose'].map(writes)).toEqual([
      ['inherit', []],
      ['inherit', []],
      ['inherit', ['Write', 'Edit']],
    ]);
  });
});

describe('MCP servers', () => {
  test('the local entry beats the project’s, which beats the user’s, and variables expand', async () => {
    const workspace = createWorkspace();
    const files = {
      '~/.claude.json': {
        mcpServers: { db: { command: 'user' } },
        projects: { [workspace.cwd]: { mcpServers: { db: { command: '${BIN}', args: ['${PORT:-80}', '${GONE}'] } } } },
      },
      '.mcp.json': { mcpServers: { db: { command: 'project' } } },
    };
    const { servers, diagnostics } = await (await open(files, { workspace, env: { BIN: 'local' } })).servers();
    expect(servers.map(({ transport, off }) => [transport.command, transport.args, off])).toEqual([
      ['local', ['80', '${GONE}'], undefined],
      ['project', [], 'untrusted'],
      ['user', [], undefined],
    ]);
    expect(diagnostics).toMatchObject([{ code: 'unset-variable' }]);
  });

  test('an address without a type is an error', async () => {
    const { servers, diagnostics } = await (
      await open({ '~/.claude.json': { mcpServers: { db: { url: 'http://127.0.0.1:1' } } } })
    ).servers();
    expect([servers[0].off, diagnostics[0].severity]).toEqual(['disabled', 'error']);
  });

  test('a project agent’s own server is off, and its variables unexpanded, until trusted', async () => {
    const fields = 'mcpServers:\n  - db: { command: "${BIN}" }';
    const server = async (trusted) =>
      (await scout(fields, { trusted, env: { BIN: 'db' } })).agent('scout').mcpServers[0];
    expect(await server(false)).toMatchObject({ off: 'untrusted', transport: { command: '${BIN}' } });
    expect(await server(true)).toMatchObject({ off: undefined, transport: { command: 'db' } });
  });
});

test('a file with no description that opens with a title and a summary loads, but cannot be delegated to', async () => {
  const { catalog } = await open({ '.claude/agents/a.md': markdown('name: a', '# Runner\n\nRuns the tests.') });
  expect(catalog.find('a')).toMatchObject({ description: 'Runs the tests.', delegation: { callable: false } });
  expect(catalog.diagnostics).toMatchObject([{ severity: 'warning', code: 'missing-description' }]);
});
