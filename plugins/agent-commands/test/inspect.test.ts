import { describe, expect, test } from '@jest/globals';
import { createWorkspace } from '@troupejs/testing';
import { claudeAgent, command } from '#test/command';

const files = {
  ...claudeAgent('fixer', 'model: sonnet\ntools: Read, Edit'),
  ...claudeAgent('broken', 'maxTurns: many'),
  '~/.claude/agents/fixer.md': Object.values(claudeAgent('fixer'))[0],
};

describe('agent list', () => {
  test('accounts for every definition', async () => {
    const { agents, diagnostics } = (await command(createWorkspace(files), ['agent', 'list', '--json'])).json();
    expect(agents.filter(({ scope }) => scope !== 'builtin')).toMatchObject([
      { id: 'claude:broken', status: 'rejected', tools: [], can: [] },
      {
        id: 'claude:fixer',
        name: 'fixer',
        format: 'claude',
        scope: 'project',
        path: '.claude/agents/fixer.md',
        status: 'loaded',
        mode: 'all',
        model: 'sonnet',
        tools: ['Read', 'Edit'],
        can: ['read', 'write'],
      },
      { id: 'claude:fixer', scope: 'user', path: '~/.claude/agents/fixer.md', status: 'shadowed' },
    ]);
    expect(diagnostics).toMatchObject([{ severity: 'error', path: '.claude/agents/broken.md', line: 4 }]);
  });

  test("starts with the default agent, and puts a format's built-ins last", async () => {
    const { stdout } = await command(createWorkspace(files), ['agent', 'list']);
    expect(stdout).toMatch(/^default \(all\)\n {2}\{"enabled":true,"tools":\[.*\n\n# \w+\n/);
    expect(stdout).toContain('fixer (all)\n  {"enabled":true,"tools":["Read","Edit"]}\n');
    expect(stdout).toMatch(/^# claude\nbroken [^#]*^fixer [^#]*^code-review \(all\)/m);
  });
});

test('agent explain traces each value to its line or its default', async () => {
  const workspace = createWorkspace({
    ...claudeAgent('lead', 'tools: Read, Bash(git log *), Agent(fixer)\nmaxTurns: 5\nmood: calm'),
    ...files,
    'AGENTS.md': 'Use tabs.',
  });
  const explained = (await command(workspace, ['agent', 'explain', 'lead', '--json'])).json();
  const at = (line: number) => ({ path: '.claude/agents/lead.md', line });
  expect(explained).toMatchObject({
    can: ['read', 'execute'],
    maxTurns: { value: '5', origin: at(5) },
    model: { value: 'inherit', resolved: null, problem: expect.stringContaining('No model is configured') },
    permissionMode: { value: 'ask', origin: { note: "Troupe's default" } },
    delegates: [{ value: 'claude:fixer (read, write)' }],
    ignored: [{ value: expect.stringContaining('mood'), origin: at(6) }],
  });
  expect(explained.tools).toContainEqual({ value: 'Read', origin: at(4) });
  expect(explained.prompt.at(-1)).toEqual({ source: 'AGENTS.md', text: expect.stringContaining('Use tabs.') });
  expect((await command(workspace, ['agent', 'explain', 'lead'])).stdout).toMatch(
    /^Turns +5 {2}← \.claude\/agents\/lead\.md:5$/m,
  );
});

describe('agent check', () => {
  test.each([
    ['tools: Read, Grep', []],
    ['tools: Read, Bash(git log *)', []],
    ['tools: Read, Edit, Bash', []],
    ['tools: Read, Bash', ['looks-read-only']],
    ['disallowedTools: Write, Edit', ['looks-read-only']],
    ['tools: Read, Bash\npermissionMode: plan', []],
  ])('%j gives %j', async (fields, codes) => {
    const workspace = createWorkspace(claudeAgent('reviewer', fields));
    const { code, json } = await command(workspace, ['agent', 'check', '--json']);
    expect([code, json().diagnostics.map((each) => each.code)]).toEqual([0, codes]);
    expect((await command(workspace, ['agent', 'check', '--strict'])).code).toBe(codes.length);
  });

  test('an error fails it, and a file name stays text in an annotation', async () => {
    const workspace = createWorkspace({
      '.claude/agents/a,b\n::error::.md': Object.values(claudeAgent('a', 'maxTurns: many'))[0],
    });
    const { code, stdout } = await command(workspace, ['agent', 'check', '--output', 'github']);
    expect([code, stdout.split('\n')]).toEqual([
      1,
      [
        expect.stringMatching(
          /^::error file=\.claude\/agents\/a%2Cb%0A%3A%3Aerror%3A%3A\.md,line=4,title=invalid-value::"maxTurns"/,
        ),
        '1 agent checked: 1 error, 0 warnings.',
        '',
      ],
    ]);
  });
});

test.each([
  ['tools: mcp__db__drop', {}, ['db (only mcp__db__drop)']],
  ['tools: mcp__db__drop\ndisallowedTools: mcp__db__drop', {}, []],
  ['tools: mcp__db__drop\ndisallowedTools: mcp__db__d*', {}, []],
  ['tools: mcp__db\ndisallowedTools: mcp__db__drop', {}, [expect.stringMatching(/^db \(except mcp__db__drop\b/)]],
  ['tools: mcp__db', { excludeTools: ['*'] }, []],
  ['tools: mcp__db__drop', { includeTools: ['list_*'] }, []],
  ['tools: mcp__db\ndisallowedTools: mcp__db__list', { includeTools: ['list'] }, []],
  ['tools: mcp__db', { excludeTools: ['drop'] }, ['db (its entry excludes drop)']],
  ['tools: mcp__db__*_rows', { includeTools: ['list_*'] }, [expect.stringMatching(/^db \(only mcp__db__list_\*_rows/)]],
])('explain shows the MCP reach of %j with the entry %j', async (fields, entry, shown) => {
  const config = { mcpServers: { db: { command: 'db', ...entry } } };
  const workspace = createWorkspace({ ...claudeAgent('a', fields), '~/.config/troupe/config.json': config });
  const { servers } = (await command(workspace, ['agent', 'explain', 'a', '--json'])).json();
  expect(servers.map(({ value }) => value)).toEqual(shown);
});
