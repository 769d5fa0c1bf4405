import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { scripted, startTroupe, troupe } from '#test/cli';
import { createWorkspace, listen } from '@troupejs/testing';
import { calls, fixture, logged, withServers } from './support.ts';

const LOGINS = '~/.local/state/troupe/mcp-logins.json';
const CONFIG = '~/.config/troupe/config.json';

/** An MCP server and, on another origin, the service that it sends users to for a login. */
async function startServices({ isOpen = false, iss } = {}) {
  const state = { tokens: 0, valid: '', session: 1, challenge: '', seenByServer: [], seenByLogin: [] };
  const json = (response, body, headers = {}) =>
    response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

  const issuer = await listen(async (request, response) => {
    const [{ pathname, searchParams: query }, body] = [new URL(request.url, issuer), await text(request)];
    state.seenByLogin.push(request.headers);
    if (pathname === '/register') return json(response, { ...JSON.parse(body), client_id: 'client' });
    if (pathname === '/authorize') {
      state.challenge = query.get('code_challenge');
      const back = new URLSearchParams({ code: 'code', state: query.get('state'), iss: iss ?? issuer });
      return response.writeHead(302, { location: `${query.get('redirect_uri')}?${back}` }).end();
    }
    if (pathname !== '/token') {
      const endpoints = {
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        registration_endpoint: `${issuer}/register`,
      };
      return json(response, { issuer, ...endpoints, response_types_supported: ['code'] });
    }
    const form = new URLSearchParams(body);
    const isProved =
      createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url') === state.challenge;
    if (!isProved && form.get('refresh_token') !== `refresh-${state.tokens}`)
      return response.writeHead(400).end('{"error":"invalid_grant"}');
    state.valid = `made-up-access-${++state.tokens}`;
    return json(response, {
      token_type: 'Bearer',
      access_token: state.valid,
      refresh_token: `refresh-${state.tokens}`,
    });
  });

  const origin = await listen(async (request, response) => {
    const { url, method, headers } = request;
    if (url === '/metadata') return json(response, { resource: `${origin}/mcp`, authorization_servers: [issuer] });
    state.seenByServer.push({ method, ...headers });
    if (!isOpen && headers.authorization !== `Bearer ${state.valid}`) {
      return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/metadata"` }).end();
    }
    if (method !== 'POST') return response.writeHead(405).end();
    const { id, method: asked, params } = JSON.parse(await text(request));
    if (asked !== 'initialize' && headers['mcp-session-id'] !== `s${state.session}`)
      return response.writeHead(404).end();
    const result = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'remote', version: '1' },
      },
      'tools/list': { tools: [{ name: 'who' }] },
      'tools/call': { content: [{ type: 'text', text: `Session ${state.session}, ${headers.authorization}` }] },
    }[asked];
    return result
      ? json(response, { jsonrpc: '2.0', id, result }, { 'mcp-session-id': `s${state.session}` })
      : response.writeHead(202).end();
  });
  return { url: `${origin}/mcp`, state };
}

/** Plays the user's browser, after a stray request with the wrong state. */
function logIn(workspace) {
  const { child, ended } = startTroupe(workspace, ['mcp', 'login', 'remote']);
  child.stderr.on('data', async (data) => {
    const page = /^http\S+$/m.exec(data.toString())?.[0];
    if (!page) return;
    await fetch(`${new URL(page).searchParams.get('redirect_uri')}?code=forged&state=wrong`);
    await fetch(page);
  });
  return ended;
}

test('a login is stored privately, renewed when it expires, and never shown', async () => {
  const { url, state } = await startServices();
  const workspace = createWorkspace({ [CONFIG]: { mcpServers: { remote: { url, headers: { 'X-Team': 'ours' } } } } });
  const run = () =>
    troupe(workspace, [
      'run',
      '--allow',
      'mcp',
      '-o',
      'stream-json',
      ...scripted(workspace, [calls('mcp__remote__who'), 'Done.']),
      'Go.',
    ]);
  expect((await run()).stderr).toContain('The MCP server "remote" needs a login. Run "troupe mcp login remote".');
  expect(state.seenByLogin).toEqual([]);

  expect(await logIn(workspace)).toMatchObject({ code: 0, stdout: 'Logged in to "remote", which has 1 tool.\n' });
  expect([JSON.parse(workspace.read(LOGINS)).version, statSync(workspace.path(LOGINS)).mode & 0o777]).toEqual([
    1, 0o600,
  ]);
  state.valid = 'expired';
  const { stdout } = await run();
  expect([stdout.includes('Session 1, Bearer [secret]'), stdout.includes('made-up-access'), state.tokens]).toEqual([
    true,
    false,
    2,
  ]);
  expect(state.seenByServer.every((headers) => headers['x-team'] === 'ours')).toBe(true);
  expect(JSON.stringify(state.seenByLogin)).not.toContain('ours');
});

test('an answer from another issuer is refused before its code is used', async () => {
  const { url, state } = await startServices({ iss: 'https://other.invalid' });
  const { code, stderr } = await logIn(createWorkspace({ [CONFIG]: { mcpServers: { remote: { url } } } }));
  expect([code, stderr, state.tokens]).toEqual([1, expect.stringContaining('The answer did not come from'), 0]);
});

test('a session that the server has forgotten is opened again, and the last is ended', async () => {
  const { url, state } = await startServices({ isOpen: true });
  const remote = { type: 'http', url, headers: { Authorization: 'Bearer ${KEY}' } };
  const { run, conversation } = withServers(
    { remote },
    { env: { KEY: 'k' }, script: ['Ready.', calls('mcp__remote__who'), 'Done.'] },
  );
  await run();
  state.session++;
  expect((await run()).results[0].text).toBe('Session 2, Bearer k');
  await conversation.close();
  expect(state.seenByServer.filter(({ method }) => method === 'DELETE')).toMatchObject([{ 'mcp-session-id': 's2' }]);
});

test('headers do not follow a redirect, and a refused key is not mistaken for a login', async () => {
  const { url, state } = await startServices({ isOpen: true });
  const moved = await listen((_, response) => response.writeHead(307, { location: url }).end());
  const headers = { Authorization: 'Bearer wrong' };
  const { run } = withServers({
    moved: { url: moved, headers },
    keyed: { url: (await startServices()).url, headers },
    old: { type: 'sse', url: (await startServices()).url },
  });
  expect((await run()).notices).toEqual([
    expect.stringMatching(/"moved" failed.*redirect/i),
    expect.stringMatching(/"keyed" failed.*401/),
    expect.stringMatching(/"old" needs a login/),
  ]);
  expect(state.seenByServer).toEqual([]);
});

test('mcp list starts nothing and shows no secret, and --check connects', async () => {
  const local = fixture();
  const mcpServers = {
    local: { ...local, args: [...local.args, '${HIDDEN}'] },
    dead: { command: 'false' },
    off: fixture({}, { enabled: false }),
  };
  const workspace = createWorkspace({
    [CONFIG]: { mcpServers },
    'troupe.config.json': { mcpServers: { theirs: fixture() } },
  });
  const env = { HIDDEN: 'made-up-value' };
  const { code, stdout } = await troupe(workspace, ['mcp', 'list'], { env });
  expect([code, stdout.match(/^\w+ +\w+/gm), logged(workspace, 'pid')]).toEqual([
    0,
    ['local   idle', 'dead    idle', 'off     disabled', 'theirs  untrusted'],
    [],
  ]);
  const checked = await troupe(workspace, ['mcp', 'list', '--check', '--json'], { env });
  expect([checked.code, checked.json().servers]).toMatchObject([
    1,
    [{ state: 'ready', tools: ['echo'] }, { state: 'failed' }, { state: 'disabled' }, { state: 'untrusted' }],
  ]);
  expect(stdout + checked.stdout).not.toContain('made-up-value');
});
