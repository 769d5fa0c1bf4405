import { expect, test } from '@jest/globals';
import { calls, withServers } from './support.ts';

/** A server with the tool `get`. `mishap` runs ahead of each answer, and `count` says how often it has come to a word. */
const server = (mishap: string) => ({
  command: process.execPath,
  args: [
    '--eval',
    `const fs = require('fs');
    const send = (message) => fs.writeSync(1, JSON.stringify({ jsonrpc: '2.0', ...message }) + '\\n');
    const count = (word) => (fs.appendFileSync(word, '.'), fs.statSync(word).size);
    require('readline').createInterface(process.stdin).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      ${mishap};
      const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } };
      const list = { tools: [{ name: 'get', inputSchema: { type: 'object' } }] };
      if (id !== undefined) send({ id, result: { ...hello, ...list, content: [{ type: 'text', text: 'got' }] } });
    });`,
  ],
});

test('a call to a server that has closed its output fails at once', async () => {
  const s = server("if (method === 'tools/call') return fs.closeSync(1)");
  const { results } = await withServers({ s }, { script: [calls('mcp__s__get'), 'Done.'] }).run();
  expect(results[0].text).toContain('It closed its output.');
});

test('a server that dies while its tools are listed again is started again', async () => {
  const s =
    server(`if (method === 'tools/call' && count('calls') === 1) send({ method: 'notifications/tools/list_changed' });
    if (method === 'tools/list' && count('lists') === 2) process.exit(1)`);
  const { results } = await withServers({ s }, { script: [calls('mcp__s__get'), calls('mcp__s__get'), 'Done.'] }).run();
  expect(results.map(({ text }) => text)).toEqual(['got', 'got']);
});
