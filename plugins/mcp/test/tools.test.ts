import { expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import mcp from '@troupejs/mcp';
import permissions from '@troupejs/permissions';
import { allowEverything, call, testAgent, testPlugin } from '@troupejs/testing';
import { calls, fixture, logged, offered, withServers } from './support.ts';

const picking = (...rules) => [testAgent('agent', { mcp: { base: 'none', rules } })];

test('reads every page of tools, and ends a list that repeats its cursor', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const { run, requests } = withServers(
    { paged: fixture({ tools: names, pageSize: 2 }), loop: fixture({ endless: 'again' }) },
    { script: [calls(...names.map((name) => `mcp__paged__${name}`)), 'Done.'] },
  );
  const { results, notices } = await run();
  expect(results.map(({ text }) => text)).toEqual(names.map((name) => `${name} ran`));
  expect(offered(requests[0]).slice(5)).toEqual(['mcp__loop__echo']);
  expect(notices).toEqual(['The MCP server "loop" never ends its list of tools, so some may be missing.']);
});

test('awkward names get valid, distinct and stable aliases, and calls and rules reach the right tool', async () => {
  const tools = ['a.b', 'a/b', `${'x'.repeat(89)}1`, `${'x'.repeat(89)}2`];
  const first = withServers({ s: fixture({ tools }) });
  await first.run();
  const aliases = offered(first.requests[0]);
  expect(new Set(aliases.filter((name) => /^[A-Za-z_][\w-]{0,63}$/.test(name))).size).toBe(4);

  const { run } = withServers(
    { s: fixture({ tools: [...tools.toReversed(), 'a_b'] }) },
    { plugins: [mcp, permissions], script: [calls(...aliases), 'Done.'] },
  );
  const { results } = await run({ permissions: { mode: 'full-access', deny: ['mcp__s__a.b'] } });
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Refused/),
    ...tools.slice(1).map((name) => `${name} ran`),
  ]);
});

test.each(['mcp__s__drop.all', 'mcp__s__drop_all'])(
  'an agent that rules out %s does not get drop.all',
  async (name) => {
    const agents = picking({ grant: true, server: 's' }, { grant: false, name });
    const { run, requests } = withServers({ s: fixture({ tools: ['drop.all', 'get'] }) }, { agents });
    await run();
    expect(offered(requests[0])).toEqual(['mcp__s__get']);
  },
);

test('a name that fits tools of two servers grants neither', async () => {
  const { run, requests } = withServers(
    { a: fixture({ tools: ['b__c'] }), a__b: fixture({ tools: ['c'] }) },
    { agents: picking({ grant: true, name: 'mcp__a__b__c' }) },
  );
  expect((await run()).notices).toEqual([expect.stringContaining('could mean a/b__c or a__b/c')]);
  expect(offered(requests[0])).toEqual([]);
});

test('a server cannot take the name of a local tool', async () => {
  const tool = { name: 'mcp__s__echo', description: 'Local.', parameters: {}, run: () => 'local' };
  const local = testPlugin('local', (host) => host.add(slots.tool, () => tool));
  const { run, requests } = withServers(
    { s: fixture() },
    { plugins: [mcp, local, allowEverything], script: [calls(tool.name), 'Done.'] },
  );
  expect((await run()).results[0].text).toBe('local');
  expect(offered(requests[0])).toEqual([tool.name, expect.stringMatching(/^mcp__s__echo_\w{8}$/)]);
});

test('leaves out a faulty tool and excluded ones, and keeps one whose pattern is of another dialect', async () => {
  const picky = { name: 'picky', inputSchema: { type: 'object', properties: { id: { pattern: '(?P<id>\\_)' } } } };
  const tools = [{ name: 'bad', inputSchema: { type: 'string' } }, picky, 'private_one'];
  const { run, requests } = withServers(
    { s: fixture({ tools }, { excludeTools: ['private_*'] }) },
    { script: [call('mcp__s__picky', { id: '_' }), 'Done.'] },
  );
  const { results, notices } = await run();
  expect([offered(requests[0]), results[0].text]).toEqual([['mcp__s__picky'], 'picky ran']);
  expect(notices).toEqual([expect.stringMatching(/"s" lists a tool that is not valid.*"bad"/)]);
});

test('a changed list takes effect on the next turn', async () => {
  const { run } = withServers(
    { s: fixture({ tools: ['grow'] }) },
    { script: [calls('mcp__s__grow'), calls('mcp__s__added'), 'Done.'] },
  );
  expect((await run()).results.map(({ text }) => text)).toEqual(['grown', 'added ran']);
});

test('every kind of result reaches the model as text, and a cut is announced', async () => {
  const replies = [
    { content: [{ type: 'text', text: 'No.' }], isError: true },
    { content: [], structuredContent: { n: 1 } },
    { content: [{ type: 'text', text: 'One row.' }], structuredContent: { n: 1 } },
    { content: [{ type: 'text', text: '{ "n": 1 }' }], structuredContent: { n: 1 } },
    { content: [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }, { type: 'smell' }] },
    { content: [{ type: 'resource', resource: { uri: 'x://y', text: 'Inside.' } }] },
    { content: [{ type: 'text', text: 'x'.repeat(100_007) }] },
  ];
  const { run } = withServers(
    { s: fixture({ tools: ['reply'] }) },
    { script: [...replies.map((each) => call('mcp__s__reply', each)), 'Done.'] },
  );
  expect((await run()).results.map(({ text, isError }) => [text.slice(-110), isError])).toEqual([
    ['No.', true],
    ['{"n":1}', false],
    ['One row.\n{"n":1}', false],
    ['{ "n": 1 }', false],
    ['[3 bytes of audio/wav, which cannot be shown.]\n[Content of an unknown kind: {"type":"smell"}]', false],
    ['[x://y]\nInside.', false],
    [expect.stringContaining('[7 more characters were cut.'), false],
  ]);
});

test('progress keeps a call alive, and silence ends it and tells the server', async () => {
  const script = [calls('mcp__s__plod', 'mcp__s__hang', 'mcp__s__echo'), 'Done.'];
  const { run, workspace } = withServers(
    { s: fixture({ tools: ['plod', 'hang', 'echo'] }, { callTimeoutMs: 600 }) },
    { script },
  );
  const { results, events } = await run();
  expect(results.map(({ text }) => text)).toEqual([
    'arrived',
    'The MCP server "s" failed: It gave no answer within 0.6 s.',
    'echo ran',
  ]);
  expect(events.filter(({ name }) => name === 'mcp-progress')).toHaveLength(8);
  expect(logged(workspace, 'method').filter((method) => method.includes('cancelled'))).toHaveLength(1);
});

test('past 40 tools the model searches, and finds only what its agent may use', async () => {
  const fillers = Array.from({ length: 40 }, (_, index) => `filler${index}`);
  const tools = [...fillers, { name: 'forecast', description: 'The weather tomorrow.' }, 'weather_control'];
  const agents = picking({ grant: true, server: 's' }, { grant: false, name: '*control' });
  const relayed = (name) => call('call_mcp_tool', { name, arguments: { day: 1 } });
  const script = [
    call('search_mcp_tools', { query: 'Weather' }),
    relayed('mcp__s__forecast'),
    relayed('mcp__s__weather_control'),
    'Done.',
  ];
  const { run, requests } = withServers({ s: fixture({ tools }) }, { agents, script });
  const { results } = await run();
  expect(results.map(({ name, text }) => [name, text])).toEqual([
    [
      'search_mcp_tools',
      'Call these with call_mcp_tool:\n- mcp__s__forecast: The weather tomorrow.\n  Arguments: {"type":"object"}',
    ],
    ['mcp__s__forecast', 'forecast ran'],
    ['call_mcp_tool', expect.stringContaining('You have no MCP tool')],
  ]);
  // The model gets back the call that it wrote, and always the same list.
  expect(requests[2].messages[3].content).toMatchObject(relayed('mcp__s__forecast').calls);
  expect(requests.map(offered)).toEqual(Array(4).fill(['search_mcp_tools', 'call_mcp_tool']));

  const fewer = withServers({ s: fixture({ tools: fillers }) });
  await fewer.run();
  expect(offered(fewer.requests[0])).toHaveLength(40);
});

test('the search passes the checkpoint, where a check can stop it and a rule against everything does not', async () => {
  const tools = Array.from({ length: 41 }, (_, index) => `tool${index}`);
  const script = [call('search_mcp_tools', { query: 'tool7' }), 'Done.'];
  const guard = testPlugin('guard', (host) =>
    host.add(slots.middleware, () => ({
      name: 'guard',
      vet: () => ({ verdict: { decision: 'deny', reason: 'No.' } }),
    })),
  );
  const stopped = withServers({ s: fixture({ tools }) }, { script, plugins: [mcp, allowEverything, guard] });
  expect((await stopped.run()).receipt.denials).toMatchObject([{ tool: 'search_mcp_tools', reason: 'No.' }]);
  expect(offered(stopped.requests[1])).toEqual(['search_mcp_tools', 'call_mcp_tool']);

  const onlyMcp = [
    { decision: 'deny', text: '*' },
    { decision: 'allow', effect: 'mcp', text: 's_*' },
  ];
  const agents = [testAgent('agent', { permissions: [onlyMcp] })];
  const { results } = await withServers(
    { s: fixture({ tools }) },
    { script, agents, plugins: [mcp, permissions] },
  ).run();
  expect(results[0].text).toContain('mcp__s__tool7');
});

test('a rule about a tool holds when it is called through the relay', async () => {
  const script = [call('call_mcp_tool', { name: 'mcp__s__echo' }), 'Done.'];
  const { run } = withServers({ s: fixture() }, { script, plugins: [[mcp, { searchAbove: 0 }], permissions] });
  const { receipt } = await run({ permissions: { mode: 'full-access', deny: ['mcp(s/echo)'] } });
  expect(receipt.denials).toMatchObject([{ tool: 'mcp__s__echo', by: 'policy' }]);
});

test("a bound in an early draft's spelling is read as its author meant", async () => {
  const inputSchema = { properties: { n: { type: 'number', minimum: 0, exclusiveMinimum: true } } };
  const script = [call('mcp__s__old', { n: 0.5 }), call('mcp__s__old', { n: 0 }), 'Done.'];
  const { results } = await withServers({ s: fixture({ tools: [{ name: 'old', inputSchema }] }) }, { script }).run();
  expect(results.map(({ isError }) => isError)).toEqual([false, true]);
});
