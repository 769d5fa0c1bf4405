import { expect, test } from '@jest/globals';
import { markdown } from '#test/formats';
import { claudeHooks, openSetUp } from '#test/set-up';

async function doctor(files, options = {}) {
  const project = await openSetUp(files, options);
  const { code, json } = await project.command('doctor', { json: true });
  const { items, checks } = json();
  const lines = items.map(({ path, key, kind, status }) => [status, kind, path, key].filter(Boolean).join(' '));
  return { ...project, code, items, checks, lines };
}

const SET_UP = {
  '.claude/settings.json': {
    ...claudeHooks({ PreToolUse: '"$CLAUDE_PROJECT_DIR"/.claude/guard.sh; touch ran' })['.claude/settings.json'],
    permissions: { deny: ['Read(.env)'] },
    statusLine: { type: 'command', command: 'date' },
  },
  '.claude/guard.sh': 'exit 0',
  '.claude/agents/a.md': markdown('name: a\ndescription: A.'),
  '.claude/agents/notes.txt': 'To do.',
  '.claude/commands/go.md': 'Go.',
  '.claude/skills/s/SKILL.md': markdown('name: s\ndescription: S.'),
  '.claude/skills/s/table.csv': 'a,b',
  '.mcp.json': { mcpServers: { db: { command: 'touch', args: ['ran'] } } },
  'lib/AGENTS.md': 'Use tabs.',
};

test('every file and key is accounted for, with a reason unless it is honoured, and nothing starts', async () => {
  const { code, lines, items, workspace } = await doctor(SET_UP);
  expect(lines.toSorted()).toEqual([
    'honoured agent .claude/agents/a.md',
    'honoured command .claude/commands/go.md',
    'honoured instructions lib/AGENTS.md',
    'honoured permissions .claude/settings.json permissions.deny',
    'honoured skill .claude/skills/s/SKILL.md',
    'honoured skill .claude/skills/s/table.csv',
    'ignored file .claude/agents/notes.txt',
    'ignored setting .claude/settings.json statusLine',
    'waiting hook .claude/settings.json hooks.PreToolUse',
    'waiting script .claude/guard.sh',
    'waiting server .mcp.json db',
  ]);
  expect(items.filter(({ status, reason }) => status !== 'honoured' && !reason)).toEqual([]);
  expect([code, workspace.exists('ran')]).toEqual([0, false]);
});

test('in a trusted project nothing waits, and still nothing starts', async () => {
  const { lines, workspace } = await doctor(SET_UP, { trust: true });
  expect([lines.filter((line) => line.startsWith('waiting')), workspace.exists('ran')]).toEqual([[], false]);
});

test.each([
  ['.opencode/plugins/guard.ts', 'export const Guard = async () => ({});'],
  ['opencode.json', { plugin: ['some-guard'] }],
  ['.claude/settings.json', { sandbox: { enabled: true } }],
  ['.claude/settings.json', '{ "permissions": { "deny": ["Bash" }'],
  ['.gemini/settings.json', { hooks: { BeforeModel: [{ hooks: [{ type: 'command', command: 'guard' }] }] } }],
])('%s with %j may have been a restriction, so it exits with 1', async (path, content) => {
  const { code, items } = await doctor({ [path]: content });
  expect([code, items.filter(({ mayRestrict }) => mayRestrict)]).toMatchObject([1, [{ path, status: 'ignored' }]]);
});

test('a Claude Code plugin that is not installed is ignored', async () => {
  const { items } = await doctor({ '.claude/settings.json': { enabledPlugins: { 'guard@team': true } } });
  expect(items).toMatchObject([{ status: 'ignored', reason: expect.stringContaining('not installed') }]);
});

test('a run warns of such a file once', async () => {
  const { run } = await openSetUp({ '.opencode/plugin/guard.js': '' }, { script: ['One.', 'Two.'] });
  expect([(await run()).notices, (await run()).notices]).toEqual([[expect.stringContaining('guard.js')], []]);
});

test('an agent that does not load is ignored, and restricts nothing', async () => {
  const { code, items } = await doctor({ '.claude/agents/a.md': markdown('name: a\ndescription: A.\nmaxTurns: many') });
  expect([code, items]).toMatchObject([0, [{ status: 'ignored', reason: expect.stringContaining('maxTurns') }]]);
});

test('it needs no key, and says what a run would lack', async () => {
  const { checks, command } = await doctor({});
  expect(checks.map(({ name, ok }) => `${name} ${ok}`)).toEqual([
    'agent true',
    'model false',
    'key false',
    'sandbox true',
    'shell true',
  ]);
  expect((await command('doctor')).stdout).toContain('There is no set-up');
});

test.each(['.cursor/agents/team/a.md', '.gemini/agents/team/a.md', '.kiro/agents/team/a.json'])(
  '%s is where its tool finds no agent, and both check and doctor say so',
  async (path) => {
    const { items, command } = await doctor({ [path]: markdown('name: a') });
    expect(items).toMatchObject([{ path, status: 'ignored', reason: expect.stringContaining('subfolder') }]);
    expect((await command('agent check', { json: true })).json().diagnostics).toMatchObject([
      { path, code: 'in-subfolder' },
    ]);
  },
);
