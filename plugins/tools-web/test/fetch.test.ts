import type { OutgoingHttpHeaders, RequestListener } from 'node:http';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import { testPlugin, toolConformance } from '@troupejs/testing';
import web from '@troupejs/tools-web';
import { pdfOf } from '#test/pdf';
import { fetchTool } from '../src/fetch-tool.ts';
import { serve, use } from './support.ts';

/** With an open schema, as a format's vocabulary would reach the tool. */
async function fetchFrom(respond: RequestListener, input: object = {}) {
  const server = await serve(respond);
  const tool = { ...fetchTool({ allowPrivate: [server.host] }), parameters: { type: 'object' } };
  const plugins = [testPlugin('web', (host) => host.add(slots.tool, () => tool))];
  return { ...(await use('web_fetch', { url: `${server.url}/docs/`, ...input }, { plugins })), server };
}

function page(body: string | Uint8Array, headers: OutgoingHttpHeaders = {}, status = 200): RequestListener {
  return (_, response) => response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
}

test.each([0, 1, 2, 3])('web_fetch passes conformance check %i', async (index) => {
  const { url, host } = await serve((request, response) => request.url === '/' && response.end('Hello.'));
  const example = { tool: 'web_fetch', input: { url }, slowInput: { url: `${url}/stalls` } };
  const checks = toolConformance({ plugins: [[web, { allowPrivate: [host] }]], ...example });
  await expect(checks[index]!.run()).resolves.toBeUndefined();
});

test('a page becomes Markdown, with its code, tables and links, and without its scripts', async () => {
  const { text, server } = await fetchFrom(
    page(`<!doctype html><html><head><title>Guide</title><style>p{}</style></head><body><nav><a href="/">Home</a></nav>
      <h1>Use</h1><script>alert(1)</script><p>Set max_size, see <a href="api">the API</a>.<img src="data:,x"></p>
      <pre>if (a &lt; b)\n  go();</pre>
      <table><thead><tr><th>Key</th><th>Means</th></tr></thead><tbody><tr><td>a</td><td>b|c</td></tr></tbody></table>`),
  );
  expect(text.split('\n\n')).toEqual([
    'Title: Guide',
    '# Use',
    `Set max_size, see [the API](${server.url}/docs/api).`,
    '```\nif (a < b)\n  go();\n```',
    '| Key | Means |\n| --- | --- |\n| a | b\\|c |',
  ]);
});

test.each<[string, RequestListener, object, unknown]>([
  ['as text', page('<h1>A</h1><p><b>b</b> c</p>'), { format: 'text' }, 'A\n\nb c'],
  ['as HTML', page('<b>a</b>'), { format: 'html' }, '<b>a</b>'],
  ['JSON', page('{"a":"<b>"}', { 'content-type': 'application/json' }), {}, '{"a":"<b>"}'],
  ['Latin-1', page(Buffer.from('für', 'latin1'), { 'content-type': 'text/html; charset=ISO-8859-1' }), {}, 'für'],
  ['Brotli', page(brotliCompressSync('packed'), { 'content-encoding': 'br' }), {}, 'packed'],
  ['an error', page('<p>Gone away</p>', {}, 404), {}, expect.stringMatching(/answered 404.\nGone away$/)],
  ['a PDF', page(pdfOf('Hello'), { 'content-type': 'application/octet-stream' }), {}, '[Page 1 of 1]\nHello\n'],
  ['a binary', page('a\0b', { 'content-type': 'application/zip' }), {}, expect.stringContaining('is not text')],
  ['a stalled body', (_, response) => response.write('a'), { timeout_ms: 100 }, expect.stringContaining('in 0.1 s')],
])('%s', async (_, respond, input, expected) => {
  expect((await fetchFrom(respond, input)).text).toEqual(expected);
});

const endless: RequestListener = (_, response) => {
  const more = () => response.write('a'.repeat(65_536));
  response.on('drain', more);
  more();
};
const bomb = page(Buffer.concat(Array(1000).fill(gzipSync('a'.repeat(1_000_000)))), {
  'content-type': 'text/plain',
  'content-encoding': 'gzip',
});

test.each([
  ['without end', endless],
  ['that unpacks to a gigabyte', bomb],
])('a body %s is cut, and what was read is in a file', async (_, respond) => {
  const { text, workspace } = await fetchFrom(respond);
  expect(text).toMatch(/^a{40000}\n\[The page goes on.*\]\n\[Only the first 3 MiB/);
  expect(workspace.read(/is in (.*)\]/.exec(text)![1]!)).toHaveLength(3 * 1024 * 1024);
});
