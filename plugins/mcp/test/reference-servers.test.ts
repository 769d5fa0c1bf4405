import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from '@jest/globals';
import { call, onCleanUp } from '@troupejs/testing';
import { EVERYTHING, here, withServers } from './support.ts';

const overStdio = { command: process.execPath, args: [EVERYTHING, 'stdio'] };

async function serve(mode, path) {
  const server = fork(EVERYTHING, [mode], {
    env: { PORT: '0' },
    execArgv: ['--import', here('fixtures/loopback.mjs')],
    stdio: 'ignore',
  });
  onCleanUp(() => void server.kill('SIGKILL'));
  return `http://127.0.0.1:${(await once(server, 'message'))[0]}${path}`;
}

test.each([
  ['stdio', async () => overStdio],
  ['streamable HTTP', async () => ({ type: 'http', url: await serve('streamableHttp', '/mcp') })],
  ['SSE, which is found by trying', async () => ({ url: await serve('sse', '/sse') })],
])('server-everything gives text, images, links and progress over %s', async (_, entry) => {
  const script = [
    call('mcp__all__get-sum', { a: 2, b: 3 }),
    call('mcp__all__get-sum', { a: 'two' }),
    call('mcp__all__get-resource-links', { count: 1 }),
    call('mcp__all__trigger-long-running-operation', { duration: 0.2, steps: 2 }),
    call('mcp__all__get-tiny-image'),
    'Done.',
  ];
  const { run, requests } = withServers({ all: await entry() }, { script });
  const { results, notices, events } = await run();
  expect(notices).toEqual([]);
  expect(results.slice(0, 4).map(({ text }) => text)).toEqual([
    'The sum of 2 and 3 is 5.',
    expect.stringContaining('Invalid arguments'),
    expect.stringContaining('[Link to '),
    expect.stringContaining('completed'),
  ]);
  expect(events.find(({ name }) => name === 'mcp-progress').data).toMatchObject({ progress: 1, total: 2 });
  expect(requests.at(-1).messages.at(-1).content[1]).toMatchObject({ type: 'image', mediaType: 'image/png' });
});

test('a server gets a few variables and those that its entry names', async () => {
  const env = { ANTHROPIC_API_KEY: 'made-up-key', UNRELATED: 'x', REGION: 'north' };
  const { run } = withServers(
    { all: { ...overStdio, env: { PLACE: '${REGION}-${ZONE:-1}' } } },
    { env, script: [call('mcp__all__get-env'), 'Done.'] },
  );
  expect(JSON.parse((await run()).results[0].text)).toEqual({
    HOME: expect.any(String),
    PATH: process.env.PATH,
    PLACE: 'north-1',
  });
});

test("a server's form goes to the user under its name, and is declined when nobody is there", async () => {
  const script = [call('mcp__all__trigger-elicitation-request'), 'Done.'];
  const asked = [];
  const answer = async (questions) => (asked.push(...questions) === 1 ? ['Accept'] : ['Ada', 'yes']);
  const attended = withServers({ all: overStdio }, { script, user: { answer } });
  expect((await attended.run()).results[0].text).toMatch(/"name": "Ada",\s+"check": true/);
  expect(asked[0].question).toMatch(/^The MCP server "all" asks: /);
  expect((await withServers({ all: overStdio }, { script }).run()).results[0].text).toContain('"action": "decline"');
});

test('server-filesystem writes and reads in the project, and says which tools only read', async () => {
  const files = {
    command: process.execPath,
    args: [here('../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'), '.'],
  };
  const script = [
    call('mcp__files__write_file', { path: 'a.txt', content: 'Grüße' }),
    call('mcp__files__read_text_file', { path: 'a.txt' }),
    call('mcp__files__read_text_file', { path: 'absent.txt' }),
    'Done.',
  ];
  const { run, workspace } = withServers({ files }, { script });
  const { results, events } = await run();
  expect([workspace.read('a.txt'), results[1].text, results[2].isError]).toEqual(['Grüße', 'Grüße', true]);
  expect(events.flatMap(({ effects }) => effects?.[0].readOnly ?? [])).toEqual([false, true, true]);
});
