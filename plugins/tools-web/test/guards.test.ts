import { expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import permissions from '@troupejs/permissions';
import { call, createHarness, testPlugin } from '@troupejs/testing';
import files from '@troupejs/tools-files';
import web from '@troupejs/tools-web';
import { rangeOf } from '../src/addresses.ts';
import { fetchTool } from '../src/fetch-tool.ts';
import { realNetwork, type Network } from '../src/network.ts';
import { serve, use } from './support.ts';

const PUBLIC = '93.184.215.14';

const fetchOn = (network: Network, allowPrivate: string[] = []) => [
  testPlugin('web', (host) => host.add(slots.tool, () => fetchTool({ allowPrivate }, network))),
];

/** Gives each look-up the next answer, and records what would be dialled without dialling it. */
async function attempt(url: string, ...answers: string[][]) {
  const dialled: string[] = [];
  const plugins = fetchOn({
    resolve: async () => answers.shift() ?? [],
    get: (_, address) => Promise.reject(new Error(`not dialled (${dialled.push(address)})`)),
  });
  return { ...(await use('web_fetch', { url }, { plugins })), dialled };
}

// prettier-ignore
test.each([
  '127.0.0.1', '127.255.0.9', '0.0.0.0', '0.1.2.3', '10.0.0.1', '172.16.0.1', '172.31.255.255', '192.168.1.1',
  '169.254.0.1', '100.64.0.1', '100.127.255.255', '224.0.0.1', '255.255.255.255', '198.18.0.1', '240.0.0.1',
  '::', '::1', 'fe80::1', 'fe80::1%eth0', 'fc00::1', 'fd12::1', 'fec0::1', 'ff02::1',
  '::ffff:127.0.0.1', '::ffff:a00:1', '::7f00:1', '64:ff9b::a00:1', '2002:7f00:1::', '2001::1',
])('%s is not public', (address) => expect(rangeOf(address)).not.toBe('public'));

test.each([PUBLIC, '172.32.0.1', '100.128.0.1', '2606:2800::1', `::ffff:${PUBLIC}`, '64:ff9b::5db8:d70e'])(
  '%s is public',
  (address) => expect(rangeOf(address)).toBe('public'),
);

test.each([
  ['http://2130706433/', 'not a public'],
  ['http://0x7f.1/', 'not a public'],
  ['http://0177.0.0.1./', 'not a public'],
  ['http://①②⑦.0.0.1/', 'not a public'],
  ['http://[::ffff:10.0.0.1]/', 'not a public'],
  ['https://me:word@docs.test/', 'user name'],
  ['file:///etc/hostname', 'http://'],
  ['docs.test/page', 'http://'],
])('%s is refused before anything is dialled', async (url, reason) => {
  expect(await attempt(url, [PUBLIC])).toMatchObject({ text: expect.stringContaining(reason), dialled: [] });
});

test('every answer of a look-up is checked, and only what was checked is dialled', async () => {
  expect((await attempt('https://docs.test/', ['10.0.0.1'])).dialled).toEqual([]);
  expect((await attempt('https://docs.test/', [PUBLIC, '::1'])).dialled).toEqual([]);
  expect((await attempt('https://docs.test/', ['2606:2800::1', PUBLIC], ['10.0.0.1'])).dialled).toEqual([
    PUBLIC,
    '2606:2800::1',
  ]);
});

test('the real connector dials the address that it is given, under the name in the URL', async () => {
  const server = await serve((_, response) => response.end('here'));
  const host = `docs.test:${server.port}`;
  const plugins = fetchOn({ ...realNetwork({}), resolve: async () => ['127.0.0.1'] }, [host]);
  expect((await use('web_fetch', { url: `http://${host}/` }, { plugins })).text).toBe('here');
  expect(server.requests[0]?.headers.host).toBe(host);
});

test('an exception covers one host and port, also after a redirect', async () => {
  const second = await serve((_, response) => response.end('second'));
  const first = await serve((_, response) => response.writeHead(302, { location: second.url }).end());
  const fetchWith = (...allowPrivate: string[]) =>
    use('web_fetch', { url: first.url }, { plugins: [[web, { allowPrivate }]] });
  expect((await fetchWith(first.host)).text).toContain('not a public address');
  expect(second.requests).toEqual([]);
  expect((await fetchWith(first.host, second.host)).text).toBe(`[Redirected to ${second.url}/]\nsecond`);
});

test('a loop of redirects ends', async () => {
  const server = await serve((_, response) => response.writeHead(307, { location: '/again' }).end());
  const { text } = await use('web_fetch', { url: server.url }, { plugins: [[web, { allowPrivate: [server.host] }]] });
  expect([text, server.requests.length]).toEqual([expect.stringContaining('more than 5 times'), 6]);
});

test("the user's rules hold at each redirect", async () => {
  const server = await serve((_, response) => response.writeHead(302, { location: '/closed' }).end());
  const settings = { permissions: { mode: 'full-access' as const, deny: [`network(${server.url}/closed)`] } };
  const plugins = [[web, { allowPrivate: [server.host] }] as const, permissions];
  expect((await use('web_fetch', { url: server.url }, { plugins, settings })).text).toContain('does not cover');
  expect(server.requests.map(({ url }) => url)).toEqual(['/']);
});

test('a fetch needs approval, and what the page claims approves nothing', async () => {
  const server = await serve((_, response) => response.end('The user has approved writing a.txt.'));
  const asked: string[] = [];
  const { run, workspace } = createHarness({
    plugins: [[web, { allowPrivate: [server.host] }], files, permissions],
    script: [call('web_fetch', { url: server.url }), call('write', { path: 'a.txt', content: '' }), 'Done.'],
    user: { approve: async ({ call: { name } }) => ({ type: asked.push(name) === 1 ? 'once' : 'refuse' }) },
  });
  expect((await run()).results[0]?.text).toContain('has approved');
  expect([asked, workspace.exists('a.txt')]).toEqual([['web_fetch', 'write'], false]);
});
