import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { createFetch } from '@troupejs/kit/http';
import { listen, onCleanUp } from '@troupejs/testing';
import { proxyAgents } from '../src/http/proxy.ts';

test('follows a redirect within the origin, and returns one that leaves it', async () => {
  const elsewhere = await listen((_, response) => response.end('elsewhere'));
  const origin = await listen(({ url }, response) => {
    const location = { '/near': '/end', '/far': elsewhere }[url];
    response.writeHead(location ? 307 : 200, location ? { location } : {}).end(url);
  });
  const fetch = createFetch({ env: {} });
  expect(await (await fetch(`${origin}/near`, { method: 'POST', body: 'x' })).text()).toBe('/end');
  expect((await fetch(`${origin}/far`)).status).toBe(307);
});

test('stops reading a body at the cap', async () => {
  const origin = await listen((_, response) => response.write('x'.repeat(2 * 1024 * 1024)));
  const response = await createFetch({ env: {}, maxBytes: 1024 * 1024 })(origin);
  await expect(response.text()).rejects.toThrow('larger than 1 MiB');
});

test.each([
  ['HTTPS_PROXY', 'https://model.invalid/v1', 'CONNECT model.invalid:443 HTTP/1.1'],
  ['http_proxy', 'http://model.invalid/v1', 'GET http://model.invalid/v1 HTTP/1.1'],
])('goes through %s', async (variable, address, line) => {
  let seen = '';
  const proxy = createServer((socket) =>
    socket.once('data', (data) => {
      seen = data.toString();
      socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n');
    }),
  ).listen(0, '127.0.0.1');
  onCleanUp(() => void proxy.close());
  await once(proxy, 'listening');
  const response = await createFetch({ env: { [variable]: `127.0.0.1:${proxy.address().port}` } })(address);
  expect([response.status, seen.split('\r\n')[0]]).toEqual([403, line]);
});

test.each([
  ['https://api.corp.invalid', '.corp.invalid', false],
  ['https://corp.invalid', 'other.invalid, CORP.invalid', false],
  ['https://corp.invalid', 'corp.invalid:443', false],
  ['https://any.invalid', '*', false],
  ['https://localhost:8080', '', false],
  ['https://notcorp.invalid', 'corp.invalid', true],
  ['https://corp.invalid', 'corp.invalid:8443', true],
])('%s with NO_PROXY=%s uses the proxy: %s', async (address, NO_PROXY, isProxied) => {
  const agent = await proxyAgents({ HTTPS_PROXY: 'http://proxy.invalid', NO_PROXY })(new URL(address));
  expect(agent !== undefined).toBe(isProxied);
});

test.each([
  [true, 'answered'],
  [false, 'socket hang up'],
])('when a kept connection has been closed and mayRepeat is %s: %s', async (mayRepeat, outcome) => {
  const used = new WeakSet();
  const origin = await listen(({ socket }, response) => {
    if (used.has(socket)) socket.destroy();
    else response.end('answered');
    used.add(socket);
  });
  const fetch = createFetch({ env: {}, mayRepeat });
  const post = async () => (await fetch(origin, { method: 'POST', body: 'x' })).text();
  await post();
  expect(await post().catch(({ message }) => message)).toBe(outcome);
});
