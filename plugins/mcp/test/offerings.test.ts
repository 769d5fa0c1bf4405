import { text as readText } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import commands from '@troupejs/commands';
import claude from '@troupejs/format-claude';
import { listPromptCommands } from '@troupejs/kit/commands';
import { textOf } from '@troupejs/kit/text';
import mcp from '@troupejs/mcp';
import permissions from '@troupejs/permissions';
import { allowEverything, call, listen, testAgent } from '@troupejs/testing';
import { calls, fixture, logged, offered, withServers } from './support.ts';

const rich = (more) => ({ s: fixture({ rich: true, ...more }) });
const picking = (...rules) => [testAgent('agent', { mcp: { base: 'none', rules } })];
const said = ({ messages }) => messages.map(textOf).join('\n');

describe.each([
  ['with a handshake', false],
  ['of the newest era', true],
])('a server %s', (_, newest) => {
  test('gives its instructions, tools and resources', async () => {
    const script = [
      calls('mcp__s__echo', 'mcp__s__list_resources'),
      call('mcp__s__read_resource', { uri: 'notes://plan' }),
      'Done.',
    ];
    const { run, requests } = withServers(rich({ newest }), { script });
    expect((await run()).results.map(({ text }) => text)).toEqual([
      'echo ran',
      'notes://plan | Plan',
      '[notes://plan]\nShip on Monday.',
    ]);
    expect(requests[0].system).toMatch(/"s".*\n\nQuote ticket ids\./);
  });

  test('has prompts that are commands, and is not started to list them', async () => {
    const { run, requests, runtime, workspace } = withServers(rich({ newest }), {
      plugins: [mcp, commands, allowEverything],
    });
    expect([(await listPromptCommands(runtime)).commands, logged(workspace, 'pid')]).toEqual([[], []]);
    await run({ prompt: '/mcp__s__triage "blue team" old and   new' });
    expect(said(requests[0])).toBe('Sort for blue team: old and   new');
    expect((await listPromptCommands(runtime)).commands).toMatchObject([
      { name: 'mcp__s__triage', hint: '<team> [focus]' },
    ]);
  });
});

test.each([
  ['/mcp__s__triage', undefined, /needs "team"/],
  ['/mcp__s__triaje x', undefined, /prompts: \/mcp__s__triage/],
  ['/mcp__s__triage x', picking(), /not this agent's/],
])('%s is refused with the reason', async (prompt, agents, error) => {
  await expect(withServers(rich(), { agents, plugins: [mcp, commands] }).run({ prompt })).rejects.toThrow(error);
});

describe('a resource', () => {
  const prompt = 'Is @s:notes://plan, as me@host:x:y says, wise?';

  test('that the user names is attached', async () => {
    const { run, requests } = withServers(rich());
    expect((await run({ prompt })).notices).toEqual(['Attached @s:notes://plan']);
    expect(said(requests[0])).toContain('Ship on Monday.');
  });

  test('is not attached against a rule', async () => {
    const { run, requests } = withServers(rich(), { plugins: [mcp, permissions] });
    const { notices } = await run({ prompt, permissions: { mode: 'full-access', deny: ['mcp(s)'] } });
    expect([notices, said(requests[0]).includes('Monday')]).toEqual([
      [expect.stringContaining('was not attached')],
      false,
    ]);
  });

  test("is not for an agent whose file rules out Claude Code's tool for it", async () => {
    const files = {
      '.claude/agents/a.md': '---\nname: a\ndescription: d\ndisallowedTools: ReadMcpResourceTool\n---\nGo.',
    };
    const { run, requests } = withServers(rich(), { files, plugins: [mcp, claude, permissions] });
    await run({ agent: 'claude:a' });
    expect(offered(requests[0])).toEqual(['mcp__s__echo', 'mcp__s__list_resources']);
  });

  test('is not for an agent that has only some tools of its server', async () => {
    const { run, requests } = withServers(rich(), { agents: picking({ grant: true, name: 'mcp__s__echo' }) });
    await run({ prompt });
    expect([offered(requests[0]), said(requests[0])]).toEqual([['mcp__s__echo'], prompt]);
  });
});

test('an agent without a tool of the server gets none of its instructions', async () => {
  const { run, requests } = withServers(rich(), { agents: picking({ grant: true, name: 'mcp__s__absent' }) });
  await run();
  expect(requests[0].system).not.toContain('Quote');
});

test("a local server learns the project's root and the proxy, and no key", async () => {
  const env = { https_proxy: 'http://proxy.invalid', SSL_CERT_FILE: 'ca.pem', ANTHROPIC_API_KEY: 'made-up-key' };
  const script = [calls('mcp__s__roots', 'mcp__s__variables'), 'Done.'];
  const { run, workspace } = withServers({ s: fixture({ tools: ['roots', 'variables'] }) }, { script, env });
  expect((await run()).results.map(({ text }) => text)).toEqual([
    pathToFileURL(workspace.cwd).href,
    'HOME,PATH,SSL_CERT_FILE,https_proxy',
  ]);
});

test('a remote server of the newest era is reached with client credentials, whose token is masked', async () => {
  const tool = {
    name: 'where',
    inputSchema: { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } },
  };
  const origin = await listen(async (request, response) => {
    const { url, headers } = request;
    const body = await readText(request);
    const json = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (url.includes('protected-resource'))
      return json(200, { resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (url.includes('authorization-server')) {
      return json(200, {
        issuer: origin,
        authorization_endpoint: origin,
        token_endpoint: `${origin}/token`,
        response_types_supported: [],
      });
    }
    const isClient =
      headers.authorization === `Basic ${btoa('robot:made-up-secret')}` && body.includes('client_credentials');
    if (url === '/token')
      return isClient
        ? json(200, { access_token: 'machine-token-1', token_type: 'Bearer' })
        : json(401, { error: 'invalid_client' });
    if (headers.authorization !== 'Bearer machine-token-1') return json(401, {});
    const { id, method } = JSON.parse(body);
    const result = {
      'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
      'tools/list': { tools: [tool] },
      'tools/call': { content: [{ type: 'text', text: `${headers['mcp-param-region']} machine-token-1` }] },
    }[method];
    if (!result)
      return json(400, { jsonrpc: '2.0', id, error: { code: -32022, message: 'Unsupported protocol version' } });
    json(200, { jsonrpc: '2.0', id, result: { resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...result } });
  });
  const entry = (clientSecret) => ({
    url: `${origin}/mcp`,
    oauth: { grantType: 'client_credentials', issuer: origin, clientId: 'robot', clientSecret },
  });
  const { run } = withServers(
    { good: entry('made-up-secret'), bad: entry('wrong-secret') },
    { script: [call('mcp__good__where', { region: 'north' }), 'Done.'], plugins: [mcp, permissions] },
  );
  const { results, notices } = await run({ permissions: { mode: 'full-access' } });
  expect([results[0].text, notices]).toEqual([
    'north [secret]',
    [expect.stringMatching(/"bad".*client credentials failed/)],
  ]);
});

test("a prompt answers to Claude Code's spelling of its server's name", async () => {
  const { run, requests } = withServers({ 'team.s': rich().s }, { plugins: [mcp, commands, allowEverything] });
  await run({ prompt: '/mcp__team_s__triage blue old' });
  expect(said(requests[0])).toBe('Sort for blue: old');
});
