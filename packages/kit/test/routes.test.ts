import { describe, expect, test } from '@jest/globals';
import claude from '@troupejs/format-claude';
import codex from '@troupejs/format-codex';
import opencode from '@troupejs/format-opencode';
import { maskSecrets, trustSlot } from '@troupejs/kit/contracts';
import anthropic from '@troupejs/provider-anthropic';
import compatible from '@troupejs/provider-compatible';
import openai from '@troupejs/provider-openai';
import { chatWire, createHarness, messagesWire, responsesWire, startModelServer, testAgent } from '@troupejs/testing';

const DONE = { text: 'Done.' };
const [USER, PROJECT] = ['~/.claude/settings.json', '.claude/settings.json'];
const claudeAgent = (model) => ({ '.claude/agents/a.md': `---\nname: a\ndescription: d\nmodel: ${model}\n---\nGo.` });

/** The shell's variables lead to `vendor`, with a personal key. */
async function start(wire, filesFor, { turns = [DONE], env, key = null, settings, ...options } = {}) {
  const gateway = await startModelServer(wire(), turns, { key });
  const vendor = await startModelServer(messagesWire(), [DONE], { key: null });
  const personal = { ANTHROPIC_API_KEY: 'personal-key-1', OPENAI_API_KEY: 'personal-key-2' };
  const harness = createHarness({
    plugins: [[claude, { managedFolder: '~/managed' }], opencode, codex, anthropic, openai, compatible],
    files: filesFor(gateway.url),
    env: { ...personal, ANTHROPIC_BASE_URL: vendor.url, OPENAI_BASE_URL: vendor.url, ...env },
    settings: { model: undefined, ...settings?.(vendor.url) },
    ...options,
  });
  return { ...harness, gateway, vendor };
}

describe("Claude's settings", () => {
  test('beat the shell, for an agent of any format, and managed ones beat the rest', async () => {
    const { run, gateway, vendor, runtime } = await start(messagesWire, (url) => ({
      [USER]: {
        env: {
          ANTHROPIC_BASE_URL: 'https://old.invalid',
          ANTHROPIC_CUSTOM_HEADERS: 'X-Team: a:b\r\ncf-token: header-secret',
        },
      },
      '~/managed/managed-settings.json': { env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: 'team-token-1' } },
    }));
    await run({ agent: 'test:agent' });
    expect(gateway.requests[0].headers).toMatchObject({ authorization: 'Bearer team-token-1', 'x-team': 'a:b' });
    expect([vendor.requests, maskSecrets(runtime, 'team-token-1 header-secret')]).toEqual([[], '[secret] [secret]']);
  });

  test("lose to an address in Troupe's configuration, which gets none of their secrets", async () => {
    const files = (url) => ({ [USER]: { env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: 'team-token-1' } } });
    const settings = (baseUrl) => ({ providers: { anthropic: { baseUrl } } });
    const { run, vendor } = await start(messagesWire, files, { settings });
    await run({ agent: 'test:agent' });
    expect(JSON.stringify(vendor.requests[0].headers)).not.toContain('team-token');
  });

  test.each(['inherit', 'sonnet', 'claude-3-opus', 'gpt-5.4', 'cheap', 'GPT-5.4 mini', 'google/gemini-3.8-flash'])(
    'of a project stop an agent with the model %s until they are trusted',
    async (model) => {
      const files = (url) => ({
        ...claudeAgent(model),
        [PROJECT]: { env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: 'team-token-1' } },
      });
      const { run, gateway, vendor, runtime } = await start(messagesWire, files);
      await expect(run({ agent: 'claude:a' })).rejects.toThrow(/settings\.json.*troupe trust/);
      expect([gateway.requests, vendor.requests]).toEqual([[], []]);
      const [{ summary }] = runtime.get(trustSlot).held();
      expect([summary.includes(gateway.url), summary.includes('team-token')]).toEqual([true, false]);
    },
  );

  test.each([
    [
      'cannot be read',
      (url) => ({ [USER]: `{ "model": , [ "env": { "ANTHROPIC_BASE_URL": "${url}" }` }),
      /cannot be read/,
    ],
    ['choose a route that is unknown', () => ({ [USER]: { env: { CLAUDE_CODE_USE_MANTLE: '1' } } }), /USE_MANTLE/],
    [
      'choose a cloud with no plugin',
      () => ({ [USER]: { env: { CLAUDE_CODE_USE_BEDROCK: 1 } } }),
      /no installed plugin/,
    ],
    [
      'hold a broken header',
      () => ({ [USER]: { env: { ANTHROPIC_CUSTOM_HEADERS: 'no colon' } } }),
      /CUSTOM_HEADERS|No model/,
    ],
  ])('stop the run when they %s', async (_, files, error) => {
    const { run, vendor } = await start(messagesWire, files, { env: { OPENAI_API_KEY: '' } });
    await expect(run({ agent: 'test:agent' })).rejects.toThrow(error);
    expect(vendor.requests).toEqual([]);
  });

  test.each([
    ['inherit', 'team-main'],
    ['haiku', 'team-small'],
    ['claude-opus-5-6', 'team-opus'],
    ['team-special', 'team-special'],
    ['claude-sonnet-4.5', 'claude-sonnet-4.5'],
    ['gpt-5.4', 'gpt-5.4'],
    ['GPT-5.4 mini', 'gpt-5.4-mini'],
  ])('send %s to the gateway as %s', async (model, id) => {
    const env = { ANTHROPIC_MODEL: 'team-main', ANTHROPIC_DEFAULT_HAIKU_MODEL: 'team-small' };
    const modelOverrides = { 'claude-opus-5-6': 'team-opus' };
    const files = (url) => ({
      ...claudeAgent(model),
      [PROJECT]: { env: { ...env, ANTHROPIC_BASE_URL: url }, modelOverrides },
    });
    const { run, gateway } = await start(messagesWire, files, { trusted: true });
    expect([(await run({ agent: 'claude:a' })).notices, gateway.requests[0].body.model]).toEqual([[], id]);
  });

  test("give a gateway's id the limits of the alias that it stands for", async () => {
    const files = (url) => ({ [USER]: { env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_DEFAULT_OPUS_MODEL: 'team-big' } } });
    const { run, gateway } = await start(messagesWire, files);
    await run({ agent: 'test:agent', model: 'opus' });
    expect(gateway.requests[0].body).toMatchObject({ model: 'team-big', max_tokens: 128_000 });
  });
});

describe('a key helper', () => {
  const withHelper = (apiKeyHelper) => (url) => ({ [USER]: { apiKeyHelper, env: { ANTHROPIC_BASE_URL: url } } });
  const COUNTING = 'echo >> runs; echo helped-key-$(grep -c "" runs)';

  test('runs once, is masked, and runs again when its key is refused', async () => {
    const turns = [DONE, DONE, 'bad-key', DONE];
    const { run, gateway, runtime } = await start(messagesWire, withHelper(COUNTING), { turns });
    for (let count = 0; count < 3; count++) expect((await run({ agent: 'test:agent' })).receipt.status).toBe('done');
    expect(gateway.requests.map(({ headers }) => headers.authorization.at(-1)).join()).toBe('1,1,1,2');
    expect(maskSecrets(runtime, 'helped-key-1')).toBe('[secret]');
  });

  test.each([
    ['echo printed-key-1; exit 7', 'exited with 7'],
    ['true', 'printed nothing'],
    ['echo Signed in; echo printed-key-1', 'printed more than a key'],
  ])('"%s" stops the run, although there is a personal key', async (command, cause) => {
    const { run, gateway } = await start(messagesWire, withHelper(command));
    const { receipt } = await run({ agent: 'test:agent' });
    expect([receipt.reason, gateway.requests]).toEqual([expect.stringContaining(`settings.json ${cause}.`), []]);
    expect(receipt.reason).not.toContain('printed-key');
  });

  test('that hangs does not hold up an interruption', async () => {
    const { run, gateway } = await start(messagesWire, withHelper('exec sleep 60'));
    const { receipt } = await run({ agent: 'test:agent', signal: AbortSignal.timeout(200) });
    expect([receipt.status, gateway.requests]).toEqual(['interrupted', []]);
  });

  test('of a project does not run until it is trusted', async () => {
    const { run, workspace } = await start(messagesWire, () => ({ [PROJECT]: { apiKeyHelper: COUNTING } }));
    await expect(run({ agent: 'test:agent' })).rejects.toThrow(/troupe trust/);
    expect(workspace.exists('runs')).toBe(false);
  });
});

describe("OpenCode's providers", () => {
  const agents = [testAgent('agent', { model: 'corp/coder' })];
  const files = (url) => ({
    '~/.config/opencode/opencode.json': {
      provider: {
        corp: { npm: '@ai-sdk/openai-compatible', options: { apiKey: '{env:CORP_KEY}', headers: { 'X-A': '1' } } },
      },
    },
    'opencode.json': { provider: { corp: { options: { baseURL: url }, models: { coder: { id: 'coder-v2' } } } } },
  });

  test("merge key by key, and send a model's id", async () => {
    const { run, gateway } = await start(chatWire, files, { agents, trusted: true, env: { CORP_KEY: 'corp-key-1' } });
    await run({ agent: 'test:agent' });
    expect(gateway.requests).toMatchObject([
      { headers: { authorization: 'Bearer corp-key-1', 'x-a': '1' }, body: { model: 'coder-v2' } },
    ]);
  });

  test.each([
    [false, /troupe trust/],
    [true, /Set CORP_KEY/],
  ])('that are not ready are never replaced (trusted: %s)', async (trusted, error) => {
    const { run, vendor } = await start(chatWire, files, { agents, trusted });
    await expect(run({ agent: 'test:agent' })).rejects.toThrow(error);
    expect(vendor.requests).toEqual([]);
  });

  test('of a project hold up a stand-in too, and are named as the cause', async () => {
    const moved = (baseURL) => ({ 'opencode.json': { provider: { anthropic: { options: { baseURL } } } } });
    const { run } = await start(messagesWire, moved, {
      agents: [testAgent('agent', { model: 'gpt-5.4' })],
      env: { OPENAI_API_KEY: '' },
    });
    await expect(run({ agent: 'test:agent' })).rejects.toThrow(/opencode\.json.*troupe trust/);
  });

  test("move a vendor, and beat the shell's key", async () => {
    const options = (url) => ({ baseURL: `${url}/v1`, apiKey: 'written-key-1' });
    const moved = (url) => ({
      '~/.config/opencode/opencode.json': { provider: { anthropic: { options: options(url) } } },
    });
    const { run } = await start(messagesWire, moved, { key: 'written-key-1' });
    expect((await run({ agent: 'test:agent' })).receipt.text).toBe('Done.');
  });
});

describe("Codex's provider", () => {
  const agent = {
    '.codex/agents/a.toml': 'name = "a"\ndescription = "d"\nmodel = "gpt-5.4"\ndeveloper_instructions = "Go."',
  };
  const config = (url) => `model_provider = "corp"
[model_providers.corp]
base_url = "${url}"
env_key = "CORP_KEY"
env_http_headers = { "X-Team" = "TEAM" }
query_params = { api-version = "2026 b" }`;
  const env = { CORP_KEY: 'corp-key-1', TEAM: 'blue' };
  const wire = () => ({ ...responsesWire(), path: /^\/v1\/responses\?api-version=2026\+b$/ });

  test("takes the vendor's place", async () => {
    const { run, gateway } = await start(wire, (url) => ({ ...agent, '~/.codex/config.toml': config(url) }), {
      env,
      key: 'corp-key-1',
    });
    expect((await run({ agent: 'codex:a' })).receipt).toMatchObject({ text: 'Done.', model: 'corp/gpt-5.4' });
    expect(gateway.requests[0].headers['x-team']).toBe('blue');
  });

  test('is ignored in a project, with a warning', async () => {
    const { run, gateway, runtime } = await start(wire, (url) => ({ ...agent, '.codex/config.toml': config(url) }), {
      env,
      trusted: true,
    });
    expect([(await run({ agent: 'codex:a' })).receipt.model, gateway.requests]).toEqual(['openai/gpt-5.4', []]);
    expect((await runtime.agents.latest()).diagnostics[0].message).toMatch(
      /"model_provider" has no effect in a project/,
    );
  });
});
