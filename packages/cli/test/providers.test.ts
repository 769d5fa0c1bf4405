import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, test } from '@jest/globals';
import { troupe } from '#test/cli';
import anthropic from '@troupejs/provider-anthropic';
import compatible from '@troupejs/provider-compatible';
import google from '@troupejs/provider-google';
import openai from '@troupejs/provider-openai';
import {
  chatWire,
  createHarness,
  createWorkspace,
  geminiWire,
  messagesWire,
  MOCK_KEY,
  responsesWire,
  startModelServer,
} from '@troupejs/testing';

const CONFIG = '~/.config/troupe/config.json';
const KEYS = '~/.local/state/troupe/keys.json';
const DONE = { text: 'Done.' };

test.each([
  ['anthropic', messagesWire, 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'],
  ['openai', responsesWire, 'OPENAI_API_KEY', 'OPENAI_BASE_URL'],
  ['google', geminiWire, 'GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL'],
])('with no configuration, a key for %s is enough', async (name, wire, key, address) => {
  const { url } = await startModelServer(wire(), [DONE]);
  const { code, json } = await troupe(createWorkspace(), ['run', '-o', 'json', 'Hi'], {
    env: { [key]: MOCK_KEY, [address]: url },
  });
  expect([code, json().text, json().model.split('/')[0], json().costUsd > 0]).toEqual([0, 'Done.', name, true]);
});

describe('one message with the next step', () => {
  test.each([
    [[], /No model is configured[^]*ANTHROPIC_API_KEY[^]*OPENAI_API_KEY[^]*GEMINI_API_KEY/],
    [['-m', 'gpt-5.2'], /Cannot use openai\/gpt-5\.2\. Set OPENAI_API_KEY, or run "troupe auth login openai"/],
    [['-m', 'nowhere/model'], /No configured provider serves.*anthropic, openai, google, .*ollama/],
  ])('for no key: %j', async (flags, message) => {
    expect(await troupe(createWorkspace(), ['run', ...flags, 'Hi'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  test('for a wrong key, which is not repeated', async () => {
    const { url } = await startModelServer(messagesWire(), [DONE]);
    const env = { ANTHROPIC_API_KEY: 'a-wrong-made-up-key', ANTHROPIC_BASE_URL: url };
    const { code, stderr } = await troupe(createWorkspace(), ['run', 'Hi'], { env });
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining('401: Incorrect key: [secret]. Check the key in ANTHROPIC_API_KEY.'),
    ]);
  });

  test('for a server that has stopped', async () => {
    const stopped = createServer().listen(0, '127.0.0.1');
    await once(stopped, 'listening');
    const baseUrl = `http://127.0.0.1:${stopped.address().port}`;
    stopped.close();
    const workspace = createWorkspace({ [CONFIG]: { providers: { ollama: { baseUrl } }, limits: { retries: 0 } } });
    const { code, stderr } = await troupe(workspace, ['run', '-m', 'ollama/any', 'Hi']);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`Cannot reach ollama at ${baseUrl} (ECONNREFUSED). Check that the server is running`),
    ]);
  });
});

test('lists the models that are ready, and which one each agent would get', async () => {
  const workspace = createWorkspace({
    '.claude/agents/a.md': '---\nname: a\ndescription: d\nmodel: gpt-5.4-mini\n---\nGo.',
  });
  const env = { ANTHROPIC_API_KEY: MOCK_KEY };
  const { providers, models, agents } = (await troupe(workspace, ['models', '--json'], { env })).json();
  expect(providers).toContainEqual({ name: 'groq', missing: expect.stringContaining('GROQ_API_KEY') });
  expect(models.find(({ sizes }) => sizes.includes('small'))).toMatchObject({
    name: 'anthropic/claude-haiku-5-5',
    price: { input: 0.1 },
  });
  expect(agents).toEqual([
    { agent: 'claude:a', requested: 'gpt-5.4-mini', model: 'anthropic/claude-haiku-5-5', isFallback: true },
  ]);
  expect((await troupe(workspace, ['models'], { env })).stdout).toMatch(
    /^claude:a +gpt-5.4-mini +anthropic\/claude-haiku-5-5 \(fallback\)$/m,
  );
});

test('with no model, the list says once how to get one', async () => {
  const agent = (name) => `---\nname: ${name}\ndescription: d\n---\nGo.`;
  const workspace = createWorkspace({ '.claude/agents/a.md': agent('a'), '.claude/agents/b.md': agent('b') });
  const { stdout } = await troupe(workspace, ['models']);
  expect(stdout.match(/^claude:[ab] +inherit +none: No model is configured\.$/gm)).toHaveLength(2);
  expect(stdout.match(/^- Choose any model with --model PROVIDER\/ID/gm)).toHaveLength(1);
});

test("a user's own plugin takes the place of a cloud's", async () => {
  const provider = "{ name: 'azure', missing: () => 'Mine.' }";
  const plugin = `export default { name: 'provider-azure', apiVersion: 1, setup: (host) => host.add(host.slots.provider, () => (${provider})) };`;
  const { stdout } = await troupe(createWorkspace({ 'mine.mjs': plugin }), ['auth', 'list', '--plugin', './mine.mjs']);
  expect(stdout).toMatch(/^azure +Mine\.$/m);
});

test('a key is stored privately, used, listed and removed, and never shown', async () => {
  const { url } = await startModelServer(messagesWire(), [{ text: `It is ${MOCK_KEY}` }]);
  const workspace = createWorkspace();
  expect((await troupe(workspace, ['auth', 'login', 'Anthropic'], { input: `\uFEFF"${MOCK_KEY}"\r\n` })).code).toBe(0);
  expect(JSON.parse(workspace.read(KEYS))).toEqual({ version: 1, entries: { anthropic: MOCK_KEY } });
  expect(statSync(workspace.path(KEYS)).mode & 0o777).toBe(0o600);
  expect((await troupe(workspace, ['run', 'Hi'], { env: { ANTHROPIC_BASE_URL: url } })).stdout).toBe(
    'It is [secret]\n',
  );
  expect((await troupe(workspace, ['auth', 'list'])).stdout).toMatch(
    /^anthropic +ready \(key stored\)\nopenai +Set OPENAI_API_KEY/,
  );
  expect((await troupe(workspace, ['auth', 'logout', 'anthropic'])).code).toBe(0);
  expect(workspace.read(KEYS)).not.toContain(MOCK_KEY);
});

test.each([
  [{}, ['auth', 'login', 'openai'], '', /No key was given/],
  [{}, ['auth', 'login', MOCK_KEY], '', /no such provider\. Name one of: anthropic/],
  [{ [KEYS]: `{"entries": ${MOCK_KEY}` }, ['run', 'Hi'], '', /keys\.json is damaged/],
  [{ [KEYS]: { version: 2 } }, ['auth', 'login', 'openai'], MOCK_KEY, /later version/],
])('bad input to the key store is refused: %#', async (files, args, input, message) => {
  const { code, stderr } = await troupe(createWorkspace(files), args, { input });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain(MOCK_KEY);
});

test('a conversation moves between all four protocols, and each gets back only its own reasoning', async () => {
  const wires = { anthropic: messagesWire, openai: responsesWire, google: geminiWire, ollama: chatWire };
  const models = ['claude-sonnet-5-5', 'gpt-5.2', 'gemini-3.8-flash', 'ollama/any'];
  const servers = await Promise.all(
    Object.entries(wires).map(async ([name, wire]) => {
      const turn = { reasoning: `Thought of ${name}`, calls: [{ name: 'absent', input: {} }] };
      return { name, ...(await startModelServer(wire(), [turn, turn, DONE])) };
    }),
  );
  const providers = Object.fromEntries(servers.map(({ name, url }) => [name, { baseUrl: url, apiKeyEnv: 'KEY' }]));
  const { run } = createHarness({
    plugins: [anthropic, openai, google, compatible],
    env: { KEY: MOCK_KEY },
    settings: { providers },
  });
  for (const model of [...models, ...models]) expect((await run({ model })).receipt.text).toBe('Done.');
  for (const { name, refusals, requests } of servers) {
    expect([refusals, JSON.stringify(requests.at(-1).body).match(/Thought of \w+/g)]).toEqual([
      [],
      [`Thought of ${name}`, `Thought of ${name}`],
    ]);
  }
});
