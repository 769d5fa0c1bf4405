import { expect, test } from '@jest/globals';
import { commitAll } from '#test/git';
import { createWorkspace } from '@troupejs/testing';
import { claudeAgent, command } from '#test/command';

const reviewer = (fields: string) => claudeAgent('reviewer', fields);
const server = (name: string) => ({ '.mcp.json': { mcpServers: { db: { command: name } } } });
const hook = 'hooks: { PreToolUse: [{ matcher: Bash, hooks: [{ type: command, command: ./guard }] }] }';

function diff(before, after, ...args: string[]) {
  const workspace = commitAll(createWorkspace(before));
  workspace.write(after);
  return command(workspace, ['agent', 'diff', 'HEAD', ...args], { env: { TOKEN: 'made-up-token' } }).then((result) => ({
    ...result,
    workspace,
  }));
}

test.each([
  ['claude:reviewer gains execute and write', reviewer('tools: Read'), reviewer('tools: Read, Bash, Edit')],
  ['claude:reviewer gains the use of Write', reviewer('tools: Edit'), reviewer('tools: Edit, Write')],
  ['claude:reviewer may now run any command', reviewer('tools: Bash(git log *)'), reviewer('tools: Bash')],
  ['claude:reviewer may now run "git …"', reviewer('tools: Bash(git log *)'), reviewer('tools: Bash(git *)')],
  [
    'claude:reviewer may now read .env',
    reviewer('tools: Read\ndisallowedTools: Read(.env)'),
    reviewer('tools: Read\ndisallowedTools: []'),
  ],
  [
    'claude:reviewer has a looser mode: auto, where it had ask',
    reviewer('tools: Edit'),
    reviewer('tools: Edit\npermissionMode: acceptEdits'),
  ],
  [
    'claude:reviewer gets unlimited turns, where it had 5',
    reviewer('tools: Read\nmaxTurns: 5'),
    reviewer('tools: Read'),
  ],
  [
    'claude:reviewer gains the MCP server db',
    { ...reviewer('tools: Read'), ...server('a') },
    reviewer('tools: Read\nmcp: db'),
  ],
  ['claude:reviewer gains the hook PreToolUse', reviewer('tools: Read'), reviewer(`tools: Read\n${hook}`)],
  ['claude:reviewer loses the hook PreToolUse', reviewer(`tools: Read\n${hook}`), reviewer('tools: Read')],
  [
    'claude:reviewer gains write through claude:helper',
    { ...reviewer('tools: Read, Agent(helper)'), ...claudeAgent('helper', 'tools: Read') },
    claudeAgent('helper', 'tools: Edit'),
  ],
  [
    'claude:reviewer can now call claude:helper',
    { ...reviewer('tools: Read, Agent(other)'), ...claudeAgent('helper', 'tools: Read') },
    reviewer('tools: Read, Agent(helper)'),
  ],
  [
    'fx:scout may now use what its caller lacks: read, write, execute, network and delegate',
    { '.fx/agents/scout/profile.json': { description: 'Looks.' } },
    { '.fx/agents/scout/profile.json': { description: 'Looks.', tools: ['*'] } },
  ],
  ['claude:reviewer may now delegate as a subagent', reviewer('mcp: []'), reviewer('tools: Read, Agent')],
  [
    'The default agent, now troupe:default instead of claude:reviewer, gains execute',
    { ...reviewer('tools: Read'), '.trouperc': 'agent: reviewer' },
    { '.trouperc': '' },
  ],
  [
    'claude:reviewer gains the MCP server my.db',
    {
      ...reviewer('tools: mcp__db__get'),
      '.mcp.json': { mcpServers: { db: { command: 'a' }, 'my.db': { command: 'a' } } },
    },
    reviewer('tools: mcp__db__get, mcp__my_db__drop'),
  ],
  [
    'claude:reviewer gains mcp__db__drop',
    { ...reviewer('tools: mcp__db__get, mcp__db__drop\ndisallowedTools: mcp__db__drop'), ...server('a') },
    reviewer('tools: mcp__db__get, mcp__db__drop'),
  ],
  // No file of the project defines these servers, but a user's configuration may.
  ['claude:reviewer gains mcp__own__drop', reviewer('tools: mcp__own__get'), reviewer('tools: mcp__own__drop')],
  ['claude:reviewer gains mcp__own__*', reviewer('tools: mcp__own__get'), reviewer('tools: mcp__own')],
  [
    'claude:reviewer gains mcp__own__drop',
    reviewer('disallowedTools: mcp__own__drop'),
    reviewer('disallowedTools: []'),
  ],
  ['claude:reviewer is new, with read', {}, reviewer('tools: Read')],
  ['The project now wants to start the MCP server "db": b', server('a'), server('b')],
  ['The project no longer sets deny shell', { '.trouperc': 'permissions: { deny: [shell] }' }, { '.trouperc': '' }],
  [
    'The project now wants to switch off the plugin permissions',
    {},
    { '.trouperc': 'plugins: { permissions: false }' },
  ],
])('%s', async (sentence, before, after) => {
  expect(await diff(before, after)).toMatchObject({ code: 1, stdout: expect.stringContaining(`+ ${sentence}`) });
});

test.each([
  ['a new spelling', reviewer('tools: Read, Grep'), reviewer('tools: [grep, read]\ncolor: red'), []],
  ['fewer MCP tools', reviewer('tools: mcp__own'), reviewer('tools: mcp__own__get'), ['loses mcp__own__*']],
  ['a lost tool', reviewer('tools: Read, Bash'), reviewer('tools: Read'), ['loses execute']],
  [
    'a narrower pattern',
    reviewer('tools: Bash(git *)'),
    reviewer('tools: Bash(git log *)'),
    ['may no longer run "git …"'],
  ],
  [
    'a lower limit',
    { '.trouperc': 'limits: { maxTurns: 9 }' },
    { '.trouperc': 'limits: { maxTurns: 5 }' },
    ['now sets maxTurns to 5'],
  ],
])('%s widens nothing', async (_, before, after, texts) => {
  const { code, json } = await diff(before, after, '--json');
  expect([code, json().widened, json().changes.map(({ text }) => text)]).toEqual([0, false, texts]);
});

test('nothing of either revision runs, no variable is expanded, and Markdown cannot be injected', async () => {
  const code = (name: string) => ({
    'troupe.config.cjs': `require('fs').writeFileSync('${name}', ''); throw new Error('It ran.')`,
  });
  const { stdout, workspace } = await diff(
    code('old'),
    { ...code('new'), ...server('${TOKEN} ``[link](x)\n# hidden') },
    '-o',
    'markdown',
  );
  expect(stdout).toContain('has changed how it would run this file as code');
  expect(stdout).toMatch(/^- ``` The project now wants to .*\$\{TOKEN\} ``\[link\]\(x\).*hidden.* ```$/m);
  expect(workspace.exists('new')).toBe(false);
});

test('an unknown revision is a usage error', async () => {
  const result = await command(commitAll(createWorkspace()), ['agent', 'diff', '--', '--output=x']);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot find the revision') });
});

test.each([
  [{ '.cursorignore': 'pay.csv\nother' }, { '.cursorignore': 'other' }],
  [{ '.claude/settings.json': { permissions: { deny: ['Read(./pay.csv)'] } } }, { '.claude/settings.json': {} }],
])('the default agent widens when a rule that it adopts from %j goes', async (before, after) => {
  const { code, stdout } = await diff(before, after);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/troupe:default.* may now read pay\.csv/)]);
});
