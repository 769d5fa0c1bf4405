import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import permissions from '@troupejs/permissions';
import { createHarness } from '@troupejs/testing';
import { PLUGINS } from '../src/plugins.ts';

const SERVER = fileURLToPath(new URL('../../../plugins/mcp/test/fixtures/server.mjs', import.meta.url));
const tools = [{ name: 'get', annotations: { readOnlyHint: true } }, 'put'];
const entry = (name) => ({ command: process.execPath, args: [SERVER, JSON.stringify({ tools, log: `${name}.log` })] });
const servers = { db: entry('db'), wiki: entry('wiki') };

const claude = (fields, file = 'picker.md') => ({
  '.mcp.json': { mcpServers: servers },
  [`.claude/agents/${file}`]: `---\nname: picker\ndescription: Picks.\n${fields}\n---\nPick.`,
});

const firebender = (listed) => ({
  'firebender.json': { mcpServers: servers, agents: ['picker.md'] },
  'picker.md': `---\nname: picker\ndescription: Picks.\ntools: ${listed}\n---\nPick.`,
});

const opencode = (everywhere, picker) => {
  const local = Object.entries(servers).map(([name, { command, args }]) => [
    name,
    { type: 'local', command: [command, ...args] },
  ]);
  return { 'opencode.json': { mcp: Object.fromEntries(local), tools: everywhere, agent: { picker } } };
};

const fx = (profile) => ({
  '~/.fx/mcp.json': { mcp: servers },
  '.fx/agents/picker/profile.json': { description: 'Picks.', ...profile },
});

/** Runs the agent, which calls `called`, and gives its MCP tools, the servers that started, and the results. */
async function tryAgent(files, called, { trusted = true } = {}) {
  const script = [{ calls: called.map((name) => ({ name })) }, 'Done.'];
  const { run, requests, workspace } = createHarness({
    plugins: [...PLUGINS, permissions],
    agents: [],
    files,
    script,
    trusted,
  });
  const { results } = await run({ agent: 'picker', model: 'scripted/model', permissions: { mode: 'full-access' } });
  return {
    offered: requests[0].tools.map(({ name }) => name),
    started: ['db', 'wiki', 'own'].filter((name) => workspace.exists(`${name}.log`)),
    results: results.map(({ text }) => text),
  };
}

test.each([
  ['Friday, with mcp:', claude('mcp: db'), ['mcp__db__get', 'mcp__db__put'], ['db']],
  ['Friday, without it', claude('color: red', 'picker/AGENT.md'), [], []],
  ['Claude Code, with one tool', claude('tools: Read, mcp__wiki__get'), ['mcp__wiki__get'], ['wiki']],
  ['Claude Code, with all but some', claude('disallowedTools: mcp__db, mcp__wiki__put'), ['mcp__wiki__get'], ['wiki']],
  [
    'Claude Code, with an inline server',
    claude(`tools: Read\nmcpServers: ${JSON.stringify([{ own: entry('own') }])}`),
    ['mcp__own__get', 'mcp__own__put'],
    ['own'],
  ],
  ['Firebender, with one tool', firebender('read, mcp_db_put'), ['mcp_db_put'], ['db']],
  ['Firebender, with no reading', firebender('edit'), [], []],
  ['OpenCode, with a server off', opencode({ 'db_*': false }, {}), ['wiki_get', 'wiki_put'], ['wiki']],
  [
    'OpenCode, with a tool back on',
    opencode({ 'db_*': false, 'wiki*': false }, { tools: { db_get: true } }),
    ['db_get'],
    ['db'],
  ],
  [
    'OpenCode, with a permission',
    opencode({}, { permission: { 'wiki_*': 'deny', '*_put': 'deny' } }),
    ['db_get'],
    ['db'],
  ],
  ['fx, with a server', fx({ mcp_servers: ['wiki'] }), ['mcp_wiki_get', 'mcp_wiki_put'], ['wiki']],
  ['fx, with none', fx({ mcp_servers: [] }), [], []],
])('%s: the agent gets what its file selects, and no other server starts', async (_, files, offered, started) => {
  const results = offered.map((name) => `${name.slice(-3)} ran`);
  expect(await tryAgent(files, offered)).toEqual({ offered, started, results });
});

test('in a project that is not trusted, neither configured nor inline servers start', async () => {
  const files = claude(`mcpServers: ${JSON.stringify(['db', { own: entry('own') }])}`);
  expect(await tryAgent(files, [], { trusted: false })).toMatchObject({ offered: [], started: [] });
});

test("Firebender's read group reaches every server, and asks before a tool that is not marked read-only", async () => {
  const { started, results } = await tryAgent(firebender('read'), ['mcp_wiki_get', 'mcp_wiki_put']);
  expect([started, results]).toEqual([
    ['db', 'wiki'],
    ['get ran', expect.stringContaining('Nobody is there to approve')],
  ]);
});

test("a server's name means the entry of the agent's own format", async () => {
  const files = { '.mcp.json': { mcpServers: { db: entry('own') } }, ...fx({ mcp_servers: ['db'] }) };
  expect((await tryAgent(files, [])).started).toEqual(['db']);
});
