import { describe, expect, test } from '@jest/globals';
import { thirdParty } from '#test/formats';
import { agentFile, fridayScout, open, scout } from './support.ts';

const outcomes = async (project, tool, inputs, request?) => {
  const found = [];
  for (const input of inputs) found.push((await project.attempt('scout', tool, input, request)).outcome);
  return found;
};
const commands = (...lines) => lines.map((command) => ({ command }));

describe('the list of tools', () => {
  test('omitted, it gives all of Friday’s tools, and a subagent neither delegates nor asks', async () => {
    const project = await fridayScout('');
    const tools = project.childTools('scout', ['read']);
    expect(tools).toEqual(
      expect.arrayContaining(['Read', 'Write', 'Edit', 'Bash', 'Glob', 'Grep', 'Plan', 'WebSearch', 'WebFetch']),
    );
    expect(project.tools('scout').filter((tool) => !tools.includes(tool))).toEqual([
      'Agent',
      'AskUserQuestion',
      'Skill',
    ]);
  });

  test('omitted in Claude Code’s dialect, it gives the parent’s tools, MCP and delegation included', async () => {
    const project = await scout('maxTurns: 5', { mcp: ['db/get', 'ci/get'] });
    expect(project.childTools('scout', ['read', 'delegate', 'mcp__db__get'])).toEqual([
      'Read',
      'Agent',
      'mcp__db__get',
    ]);
  });

  test.each([
    ['tools: Read, Grep', ['Read', 'Grep']],
    ['tools:\n  - READ\n  - " grep "', ['Read', 'Grep']],
    ['tools: Read Grep', ['Read', 'Grep']],
    ['tools: ReadFile, MultiEdit, Task, NotebookEdit, PowerShell', ['Read', 'Edit', 'NotebookEdit', 'Agent']],
    ['tools: []', []],
    ['tools:', []],
    ['tools: Read, Edit\ndisallowedTools: Edit', ['Read']],
  ])('%j gives %j', async (fields, tools) => {
    const project = await scout(fields);
    expect([project.childTools('scout'), project.codes]).toEqual([tools, []]);
  });

  test.each(['all', '"*"', '*'])('%s means every tool', async (value) => {
    expect((await scout(`tools: ${value}`)).tools('scout')).toEqual((await scout('')).tools('scout'));
  });

  test('an unknown name grants nothing, and gets a suggestion', async () => {
    const project = await scout('tools: Read, Wirte');
    expect([project.tools('scout'), project.messages]).toEqual([
      ['Read'],
      expect.stringContaining('Did you mean "Write"?'),
    ]);
  });

  test.each(['Raed', 'All tools except Write'])('with only "%s" the agent does not start', async (value) => {
    const project = await scout(`tools: ${value}`);
    await expect(project.run({ agent: 'scout' })).rejects.toThrow(value);
    expect(project.requests).toEqual([]);
  });

  test('denying Write and Edit closes third-party writers and redirections too', async () => {
    const project = await scout('disallowedTools: Write, Edit', {
      plugins: [thirdParty('scribble', ['write']), thirdParty('peek', ['read'])],
    });
    expect(project.tools('scout').filter((tool) => /scribble|peek/.test(tool))).toEqual(['peek']);
    expect(await outcomes(project, 'Bash', commands('echo a > b', 'echo a'))).toEqual(['refused', 'ran']);
  });
});

describe('MCP tools', () => {
  const mcp = ['db/get', 'db/drop', 'db__old/get', 'ci/get'];
  const servers = { '~/.claude.json': { mcpServers: { db: { command: 'db' } } } };
  test.each([
    ['mcp: []', []],
    ['tools: Read\nmcp: db', ['mcp__db__get', 'mcp__db__drop']],
    ['tools: mcp__db__get\nmcp: db', ['mcp__db__get']],
    ['tools: mcp__db__*, mcp__ci', ['mcp__db__get', 'mcp__db__drop', 'mcp__ci__get']],
    ['tools: Read, mcp__*', []],
    ['tools: Read\nmcpServers: [db]\ndisallowedTools: mcp__db__drop', ['mcp__db__get']],
    ['disallowedTools: mcp__*', []],
  ])('%j gives %j', async (fields, tools) => {
    expect(
      (await scout(fields, { mcp }, servers)).childTools('scout').filter((tool) => tool.startsWith('mcp')),
    ).toEqual(tools);
  });

  test('a named server comes in addition to the tools, and an unknown one warns', async () => {
    const project = await scout('tools: Read\nmcp: db, bd', { mcp }, servers);
    expect([project.tools('scout')[0], project.codes]).toEqual(['Read', ['unknown-server']]);
  });
});

describe('arguments', () => {
  test('Read takes file_path, and reads a folder too', async () => {
    const project = await scout('', {}, { 'src/a.txt': 'alpha' });
    expect((await project.attempt('scout', 'Read', { file_path: 'src/a.txt' })).text).toContain('alpha');
    expect((await project.attempt('scout', 'Read', { file_path: 'src' })).text).toContain('a.txt');
  });

  test('Grep lists files unless asked for content', async () => {
    const project = await scout('', {}, { 'a.txt': 'Alpha' });
    expect((await project.attempt('scout', 'Grep', { pattern: 'alp.a', '-i': true })).text.trim()).toBe('a.txt');
    expect((await project.attempt('scout', 'Grep', { pattern: 'Alp', output_mode: 'content' })).text).toContain(
      'Alpha',
    );
  });

  test.each([
    ['Bash', { command: 'ls', description: 'Lists' }, { shell: { command: 'ls', timeout_ms: 120000 } }],
    ['Bash', { command: 'ls', timeout: 9e6 }, { shell: { command: 'ls', timeout_ms: 600000 } }],
    [
      'Agent',
      { description: 'd', prompt: 'p', subagent_type: 'a', run_in_background: true },
      { delegate: { prompt: 'p', agent: 'a', background: true } },
    ],
    ['WebFetch', { url: 'http://127.0.0.1/', prompt: 'p' }, { web_fetch: { url: 'http://127.0.0.1/' } }],
    [
      'TodoWrite',
      { todos: [{ content: 'a', status: 'pending', activeForm: 'b' }] },
      { todo_write: { todos: [{ content: 'a', status: 'pending' }] } },
    ],
    [
      'AskUserQuestion',
      { questions: [{ question: 'q', header: 'h', multiSelect: true }] },
      { ask_user: { questions: [{ question: 'q', multiple: true }] } },
    ],
  ])('%s %j becomes the canonical call', async (tool, input, canonical) => {
    expect(JSON.parse((await (await scout('')).attempt('scout', tool, input)).text)).toEqual(canonical);
  });

  test('Friday’s Write overwrites only beside Edit', async () => {
    const write = async (tools, file_path) =>
      (
        await (
          await fridayScout(`tools: ${tools}`, {}, { 'old.txt': '' })
        ).attempt('scout', 'Write', { file_path, content: 'x' })
      ).outcome;
    expect([await write('Write', 'new.txt'), await write('Write', 'old.txt')]).toEqual(['ran', 'refused']);
    expect(await write('Write, Edit', 'old.txt')).not.toBe('refused');
  });
});

describe('specifiers', () => {
  test.each(['Bash(make *)', 'Bash(make:*)', 'Bash (make *)'])(
    '%s limits the shell to whole words, in every part of a line',
    async (entry) => {
      const project = await scout(`tools: ${entry}, Read`);
      expect(
        await outcomes(project, 'Bash', commands('make', 'make docs', 'makepkg', 'make; ls', 'make > out')),
      ).toEqual(['ran', 'ran', 'refused', 'refused', 'refused']);
    },
  );

  test('a specifier in tools approves nothing in advance', async () => {
    expect(await outcomes(await scout('tools: Bash(make *)', { trusted: true }), 'Bash', commands('make'), {})).toEqual(
      ['asked'],
    );
  });

  test('in disallowedTools it denies only the matching calls', async () => {
    expect(
      await outcomes(await scout('disallowedTools: Bash(git push *)'), 'Bash', commands('git push', 'git log')),
    ).toEqual(['refused', 'ran']);
  });

  test('a Read rule covers Grep, and an Edit rule covers Write', async () => {
    const project = await scout(
      'disallowedTools: Read(drafts/**), Edit(/docs/**)',
      {},
      { 'drafts/a.txt': 'secret', 'b.txt': 'secret' },
    );
    expect((await project.attempt('scout', 'Grep', { pattern: 'secret' })).text).not.toContain('drafts');
    expect(
      await outcomes(
        project,
        'Write',
        ['docs/a', 'lib/docs/a'].map((file_path) => ({ file_path, content: '' })),
      ),
    ).toEqual(['refused', 'ran']);
  });

  test('Agent(a, b) names the only children, and WebFetch a host', async () => {
    const project = await scout('tools: [Agent(a, b), "WebFetch(domain:localhost)"]');
    expect(project.agent('scout').delegation.named).toEqual(['a', 'b']);
    expect(
      await outcomes(
        project,
        'Agent',
        ['claude:b', 'claude:c'].map((subagent_type) => ({ prompt: 'p', subagent_type })),
      ),
    ).toEqual(['ran', 'refused']);
    expect(await outcomes(project, 'WebFetch', [{ url: 'http://localhost/a' }, { url: 'http://127.0.0.1/' }])).toEqual([
      'ran',
      'refused',
    ]);
  });
});

describe('approval', () => {
  const settings = {
    permissions: {
      allow: ['Bash(git *)', 'Bash(git push origin)'],
      ask: ['Bash(git commit *)'],
      deny: ['Bash(git push *)', 'Agent(Explore)'],
    },
  };
  const lines = commands('git log', 'git commit', 'git push origin');

  test('in settings deny beats ask beats allow, and a project’s allow needs trust', async () => {
    expect(await outcomes(await scout('', {}, { '~/.claude/settings.json': settings }), 'Bash', lines, {})).toEqual([
      'ran',
      'asked',
      'refused',
    ]);
    expect(await outcomes(await scout('', {}, { '.claude/settings.json': settings }), 'Bash', lines, {})).toEqual([
      'asked',
      'asked',
      'refused',
    ]);
  });

  test('denying an agent in settings disables it', async () => {
    const project = await open({ '.claude/settings.json': settings });
    expect(() => project.agent('explore')).toThrow('disabled');
  });

  test('while a settings file is broken, every call asks', async () => {
    expect(
      await outcomes(
        await scout('', {}, { '.claude/settings.json': '{ "permissions": { "deny": [' }),
        'Bash',
        commands('ls'),
      ),
    ).toEqual(['asked']);
  });

  test.each([
    ['~', 'bypassPermissions', false, undefined, 'ran'],
    ['.', 'bypassPermissions', true, undefined, 'asked'],
    ['.', 'acceptEdits', true, undefined, 'ran'],
    ['.', 'acceptEdits', false, undefined, 'asked'],
    ['.', 'dontAsk', false, undefined, 'refused'],
    ['.', 'plan', false, 'full-access', 'refused'],
    ['.', 'manual', false, 'full-access', 'asked'],
  ])(
    'from %s, %s (trusted: %s, flag: %s) means that a write is %s',
    async (folder, permissionMode, trusted, mode, outcome) => {
      const project = await open(
        { [`${folder}/.claude/agents/a.md`]: agentFile(`permissionMode: ${permissionMode}`) },
        { trusted },
      );
      expect(await outcomes(project, 'Write', [{ file_path: 'a', content: '' }], { permissions: { mode } })).toEqual([
        outcome,
      ]);
    },
  );
});
