import { expect, test } from '@jest/globals';
import { markdown, openProject } from '#test/formats';
import subagents from '@troupejs/subagents';
import { call, loaderConformance } from '@troupejs/testing';
import cursor from '../src/index.ts';

const open = (fields: string, files = {}, options?) =>
  openProject(cursor, { '.cursor/agents/it.md': markdown(fields), ...files }, options);

test.each(
  loaderConformance({
    plugins: [cursor],
    format: 'cursor',
    path: (name) => `.cursor/agents/${name}.md`,
    reader: () => markdown('readonly: true'),
    writer: () => markdown('readonly: false'),
    broken: () => markdown('readonly: ture'),
  }),
)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

test("every field is optional, the project wins, and other tools' folders are left alone", async () => {
  const { statuses, agent } = await open('model: auto\nis_background: true', {
    '.cursor/agents/plain.md': 'Do the job.',
    '.cursor/agents/README.md': '# Agents',
    '.claude/agents/other.md': markdown('name: other'),
    '~/.cursor/agents/mine.md': markdown('name: it'),
  });
  expect(statuses).toEqual(['cursor:it project loaded', 'cursor:plain project loaded', 'cursor:it user shadowed']);
  expect(agent('it')).toMatchObject({ model: 'inherit', delegation: { background: true } });
});

test("has its parent's tools and no more", async () => {
  expect((await open('name: it', {}, { mcp: ['db/get'] })).childTools('it', ['read', 'mcp_db_get'])).toEqual([
    'Read',
    'mcp_db_get',
  ]);
});

test.each([
  ['Write', { path: 'a', contents: '' }, 'refused'],
  ['Shell', { command: 'echo > a' }, 'refused'],
  ['Shell', { command: 'ls' }, 'asked'],
  ['mcp_db_put', {}, 'asked'],
  ['mcp_db_get', {}, 'ran'],
])('readonly, with full access: %s %j is %s', async (tool, input, outcome) => {
  const { attempt } = await open('readonly: true', {}, { mcp: ['db/get', 'db/put'] });
  expect((await attempt('it', tool, input)).outcome).toBe(outcome);
});

test('readonly holds for whatever it delegates to', async () => {
  const script = [
    call('Task', { subagent_type: 'free', prompt: 'Go.' }),
    call('Write', { path: 'a', contents: '' }),
    'No.',
    'Done.',
  ];
  const files = { '.cursor/agents/free.md': markdown('description: Writes.') };
  const { run } = await open('readonly: true', files, { plugins: [subagents], real: ['delegate'], script });
  const { receipt } = await run({ agent: 'it', permissions: { mode: 'full-access' } });
  expect(receipt.children).toMatchObject([{ denials: [{ tool: 'Write' }] }]);
});

test.each(['tools: Read', 'read_only: true'])('warns that %s limits nothing', async (fields) => {
  expect(await open(fields)).toMatchObject({
    codes: ['misspelt-restriction'],
    messages: expect.stringContaining('"readonly"'),
  });
});

test('reads servers, with the variables of the editor', async () => {
  const files = {
    '~/.cursor/mcp.json': { mcpServers: { db: { command: '${workspaceFolder}/db', args: ['${env:KEY}'] } } },
  };
  const { servers, workspace } = await open('name: it', files, { env: { KEY: 'k' } });
  expect((await servers()).servers).toMatchObject([{ transport: { command: workspace.path('db'), args: ['k'] } }]);
});

test('rules that always apply are in the prompt', async () => {
  const { run, requests } = await open('name: it', {
    '.cursor/rules/always.mdc': markdown('alwaysApply: true', 'Use tabs.'),
    '.cursor/rules/sometimes.mdc': markdown('globs: *.py', 'Use spaces.'),
  });
  await run({ agent: 'it' });
  expect(requests[0].system.match(/Use (tabs|spaces)/g)).toEqual(['Use tabs']);
});
