import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { startTroupe, scripted } from '#test/cli';
import { mcpStatusSlot } from '@troupejs/kit/contracts';
import mcp from '@troupejs/mcp';
import subagents from '@troupejs/subagents';
import { allowEverything, call, createWorkspace, testAgent } from '@troupejs/testing';
import { calls, fixture, isRunning, logged, offered, withServers } from './support.ts';

const NONE = { base: 'none', rules: [] };
const plugins = [mcp, subagents, allowEverything];

async function until(isSo) {
  while (!isSo()) await sleep(10);
}

test.each([
  ['no rule', [], 0],
  [
    'another server',
    [
      { grant: true, server: 'other' },
      { grant: true, name: 'mcp__other__*' },
    ],
    0,
  ],
  [
    'a grant that is taken back',
    [
      { grant: true, server: 's' },
      { grant: false, name: 'mcp__s__*' },
    ],
    0,
  ],
  ['a grant for when it is a child', [{ grant: true, when: 'child' }], 0],
  ['one tool', [{ grant: true, name: 'mcp__s__echo' }], 1],
  ['a wildcard', [{ grant: true, name: '*_echo' }], 1],
])('for an agent with %s (%j), %d servers start', async (_, rules, count) => {
  const { run, workspace } = withServers(
    { s: fixture() },
    { agents: [testAgent('agent', { mcp: { base: 'none', rules } })] },
  );
  await run();
  expect(logged(workspace, 'pid')).toHaveLength(count);
});

test("a project's server waits for trust", async () => {
  const { run, workspace, runtime } = withServers({ s: fixture() }, { scope: 'project' });
  expect([(await run()).receipt.status, logged(workspace, 'pid')]).toEqual(['done', []]);
  expect(await runtime.get(mcpStatusSlot).list()).toMatchObject([{ name: 's', state: 'untrusted' }]);
});

test('one process serves a parent, its child and the next message, and ends with the conversation', async () => {
  const agents = [testAgent('lead'), testAgent('child', { mcp: { base: 'inherit', rules: [] } })];
  const script = {
    lead: [call('delegate', { agent: 'child', prompt: 'Go.' }), 'Done.', calls('mcp__s__echo'), 'Done.'],
    child: [calls('mcp__s__echo'), 'Did.'],
  };
  const { run, workspace, conversation, runtime } = withServers({ s: fixture() }, { plugins, agents, script });
  expect([(await run()).results[0].text, (await run()).results[0].text]).toEqual(['echo ran', 'echo ran']);
  expect(await runtime.get(mcpStatusSlot).list()).toMatchObject([{ state: 'ready', tools: ['echo'] }]);
  expect(logged(workspace, 'pid').map(isRunning)).toEqual([true]);
  await conversation.close();
  expect(logged(workspace, 'pid').map(isRunning)).toEqual([false]);
});

test("a child's own server ends with the child, also a cancelled one, and the parent never sees it", async () => {
  const own = { name: 'own', origin: {}, transport: { type: 'stdio', ...fixture({ tools: ['echo', 'hang'] }) } };
  const agents = [
    testAgent('lead', { mcp: NONE }),
    testAgent('child', { mcpServers: [own] }),
    testAgent('stuck', { mcpServers: [own] }),
  ];
  const lead = ['child', 'child', 'stuck', 'child', 'child'].map((agent) => call('delegate', { agent, prompt: 'Go.' }));
  const script = {
    lead: [...lead, 'Done.'],
    child: [calls('mcp__own__echo'), 'Did.'],
    stuck: [calls('mcp__own__hang')],
  };
  const { run, workspace, requests } = withServers({}, { plugins, agents, script });
  const onEvent = ({ type, tool }, source) =>
    type === 'tool-start' && tool.endsWith('hang') && setTimeout(() => source.stop('interrupted', 'Enough.'), 20);
  const { receipt } = await run({ onEvent });
  expect(receipt.children.map(({ status }) => status)).toEqual(['done', 'done', 'interrupted', 'done', 'done']);
  expect(logged(workspace, 'pid').map(isRunning)).toEqual(Array(5).fill(false));
  expect(new Set(requests.filter(({ agent }) => agent === 'test:lead').flatMap(offered))).toEqual(
    new Set(['delegate']),
  );
});

test('a server that is missing, dead, slow, misconfigured or too new gets a named warning, and the rest work', async () => {
  const { run, workspace } = withServers(
    {
      missing: { command: 'no-such-program' },
      dead: {
        command: 'sh',
        args: ['-c', 'echo "bad token $API_TOKEN" >&2; exit 7'],
        env: { API_TOKEN: 'made-up-token' },
      },
      slow: fixture({ silent: true }, { startupTimeoutMs: 300 }),
      future: fixture({ version: '2099-01-01' }),
      broken: { args: [] },
      good: fixture(),
    },
    { script: [calls('mcp__good__echo'), 'Done.'] },
  );
  const { results, notices } = await run();
  expect(results[0].text).toBe('echo ran');
  expect(notices).toEqual([
    expect.stringContaining('"broken.command" is missing'),
    expect.stringMatching(
      /"missing" failed: "no-such-program" could not be started.*Check its entry in troupe.config.json/,
    ),
    expect.stringContaining('"dead" failed: It exited with code 7, saying: bad token [secret].'),
    expect.stringContaining('"slow" failed: It gave no answer within 0.3 s.'),
    expect.stringMatching(/"future" failed: .*version is not supported: 2099-01-01/),
  ]);
  expect(logged(workspace, 'pid').filter(isRunning)).toHaveLength(1);
});

test('a server whose entry has a misspelt key stays off', async () => {
  const { run, workspace } = withServers({ s: fixture({}, { excludeTool: ['echo'] }) });
  expect((await run()).notices).toEqual([expect.stringMatching(/"s.excludeTool" is not a setting.*excludeTools/)]);
  expect(logged(workspace, 'pid')).toEqual([]);
});

test('a required server that fails stops the run before any request', async () => {
  const { run, requests } = withServers({ s: { command: 'false', required: true } });
  expect([(await run()).receipt, requests]).toMatchObject([
    { status: 'failed', reason: expect.stringContaining('required') },
    [],
  ]);
});

test('a call to a server that dies is not repeated, and the server is started again three times', async () => {
  const names = ['crash', 'echo', 'flood', 'crash', 'crash', 'echo'];
  const { run, workspace } = withServers(
    { s: fixture({ tools: names }) },
    { script: [calls(...names.map((name) => `mcp__s__${name}`)), 'Done.'] },
  );
  const died = 'The MCP server "s" failed: It exited with code 3, saying: out of luck.';
  expect((await run()).results.map(({ text }) => text)).toEqual([
    died,
    'echo ran',
    expect.stringContaining('larger than 10 MiB'),
    died,
    died,
    expect.stringContaining('not started again'),
  ]);
  expect(logged(workspace, 'method').filter((method) => method === 'tools/call')).toHaveLength(5);
});

test('a run can be interrupted while a server starts', async () => {
  const { run, workspace, conversation } = withServers({ s: fixture({ silent: true }) });
  const cancel = new AbortController();
  void until(() => logged(workspace, 'method').length > 0).then(() => cancel.abort());
  expect((await run({ signal: cancel.signal })).receipt.status).toBe('interrupted');
  await conversation.close();
  expect(logged(workspace, 'pid').map(isRunning)).toEqual([false]);
});

test('SIGTERM ends a server and its child, though both ignore it', async () => {
  const workspace = createWorkspace({
    '~/.config/troupe/config.json': { mcpServers: { s: fixture({ tools: ['hang'], stubborn: true }) } },
  });
  const { child, ended } = startTroupe(workspace, [
    'run',
    '--allow',
    'mcp',
    ...scripted(workspace, [calls('mcp__s__hang')]),
    'Go.',
  ]);
  await until(() => logged(workspace, 'method').includes('tools/call'));
  child.kill('SIGTERM');
  expect([(await ended).code, logged(workspace, 'pid').map(isRunning)]).toEqual([130, [false, false]]);
});
