import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import permissions from '@troupejs/permissions';
import { createHarness } from '@troupejs/testing';
import { PLUGINS } from '../src/plugins.ts';

const SERVER = fileURLToPath(new URL('../../../plugins/mcp/test/fixtures/server.mjs', import.meta.url));
const tools = [{ name: 'get', annotations: { readOnlyHint: true } }, 'put'];
const entry = (name) => ({ command: process.execPath, args: [SERVER, JSON.stringify({ tools, log: `${name}.log` })] });
const servers = { db: entry('db'), wiki: entry('wiki') };

const claude = (fields) => ({
  '.mcp.json': { mcpServers: servers },
  '.claude/agents/picker.md': `---\nname: picker\ndescription: Picks.\n${fields}\n---\nPick.`,
});

/** Runs the agent, which calls `called`, and gives its MCP tools, the servers that started, and the results. */
async function tryAgent(files, called, { mode = 'full-access', trusted = true } = {}) {
  const script = [{ calls: called.map((name) => ({ name })) }, 'Done.'];
  const { run, requests, workspace } = createHarness({
    plugins: [...PLUGINS, permissions],
    agents: [],
    files,
    script,
    trusted,
  });
  const { results } = await run({ agent: 'picker', model: 'scripted/model', permissions: { mode } });
  return {
    offered: requests[0].tools.map(({ name }) => name),
    started: ['db', 'wiki', 'own'].filter((name) => workspace.exists(`${name}.log`)),
    results: results.map(({ text }) => text),
  };
}

test.each([
  ['Friday, with mcp:', claude('mcp: db'), ['mcp__db__get', 'mcp__db__put'], ['db']],
  ['Friday, without it', claude('color: red'), [], []],
  ['Claude Code, with one tool', claude('tools: Read, mcp__wiki__get'), ['mcp__wiki__get'], ['wiki']],
  ['Claude Code, with all but some', claude('disallowedTools: mcp__db, mcp__wiki__put'), ['mcp__wiki__get'], ['wiki']],
  [
    'Claude Code, with an inline server',
    claude(`tools: Read\nmcpServers: ${JSON.stringify([{ own: entry('own') }])}`),
    ['mcp__own__get', 'mcp__own__put'],
    ['own'],
  ],
])('%s: the agent gets what its file selects, and no other server starts', async (_, files, offered, started) => {
  const results = offered.map((name) => `${name.slice(-3)} ran`);
  expect(await tryAgent(files, offered)).toEqual({ offered, started, results });
});

test('in a project that is not trusted, neither configured nor inline servers start', async () => {
  const files = claude(`mcpServers: ${JSON.stringify(['db', { own: entry('own') }])}`);
  expect(await tryAgent(files, [], { trusted: false })).toMatchObject({ offered: [], started: [] });
});
