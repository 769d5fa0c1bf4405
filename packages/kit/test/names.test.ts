import { describe, expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import { providerDirectorySlot } from '@troupejs/kit/contracts';
import anthropic from '@troupejs/provider-anthropic';
import compatible from '@troupejs/provider-compatible';
import google from '@troupejs/provider-google';
import openai from '@troupejs/provider-openai';
import { chatWire, createHarness, messagesWire, MOCK_KEY, startModelServer, testAgent } from '@troupejs/testing';

const plugins = [anthropic, openai, google, compatible];
const ANTHROPIC = { ANTHROPIC_API_KEY: MOCK_KEY };
const DONE = { text: 'Done.' };

function choose(model, { env = ANTHROPIC, settings = {}, options = {}, agent = {} } = {}) {
  const { runtime } = createHarness({ plugins, env, settings: { model: undefined, ...settings } });
  const { name, insteadOf } = runtime.get(slots.modelChooser).forAgent(testAgent('a', { model, ...agent }), options);
  return insteadOf ? `${name}, as a stand-in` : name;
}

async function start(turns, { model, settings = {}, env = {} } = {}) {
  const server = await startModelServer(messagesWire(), turns);
  const harness = createHarness({
    plugins,
    agents: [testAgent('a', { model })],
    env: { ...ANTHROPIC, ANTHROPIC_BASE_URL: server.url, ...env },
    settings: { model: undefined, ...settings },
  });
  return { ...harness, sent: () => server.requests.map(({ body }) => body.model) };
}

describe('a name', () => {
  test.each([
    ['opus[1m]', 'claude-opus-5-6'],
    ['claude-sonnet-4-6[1M]', 'claude-sonnet-4-6'],
    ['opusplan', 'claude-sonnet-5-6'],
    ['github-copilot/claude-haiku-4.5', 'claude-haiku-4-5'],
    ['Claude Opus 4.7 (copilot)', 'claude-opus-4-7'],
    ['Sonnet 4.6', 'claude-sonnet-4-6'],
    ['claude-4.6-sonnet-thinking', 'claude-sonnet-4-6'],
    ['anthropic/claude-sonnet-5.5', 'claude-sonnet-5-5'],
    ['claude-opus-9', 'claude-opus-9'],
    ['claude-3-5-haiku-20241022', 'claude-haiku-5-5, as a stand-in'],
    ['claude-opus-4-1', 'claude-opus-5-6, as a stand-in'],
    ['gpt-5.4-mini', 'claude-haiku-5-5, as a stand-in'],
    ['Gemini 3 Pro (low)', 'claude-opus-5-6, as a stand-in'],
    ['cheap', 'claude-haiku-5-5, as a stand-in'],
    ['opencode-go/mimo-v2.5', 'claude-sonnet-5-6, as a stand-in'],
    ['openrouter/anthropic/claude-opus-4.7', 'claude-opus-4-7, as a stand-in'],
  ])('%s is %s on Anthropic', (name, id) => expect(choose(name)).toBe(`anthropic/${id}`));

  test('falls back to the local model that the user chose', () => {
    const settings = { model: 'ollama/qwen3' };
    expect(choose('gpt-5.4', { env: {}, settings })).toBe('ollama/qwen3, as a stand-in');
  });

  test("falls back through the user's own meaning of a size", () => {
    const settings = { models: { small: 'ollama/tiny' } };
    expect(choose('gpt-5-nano', { settings })).toBe('ollama/tiny, as a stand-in');
  });

  test('of a maker means that maker, once it has a key', () => {
    expect(choose('deepseek-v4-pro', { env: { DEEPSEEK_API_KEY: MOCK_KEY } })).toBe('deepseek/deepseek-v4-pro');
  });

  test.each([
    ['vllm/coder', {}, /No configured provider serves/],
    ['qwen3:8b', {}, /No configured provider serves/],
    ['gpt-5.4', { settings: { modelFallback: false } }, /Set OPENAI_API_KEY/],
    ['cheap', { settings: { models: { cheap: 'gpt-5.4' } } }, /Set OPENAI_API_KEY/],
    ['sonnet', { options: { model: 'gpt-5.4' } }, /Set OPENAI_API_KEY/],
    [
      'work/x',
      { settings: { providers: { work: { baseUrl: 'https://work.invalid', apiKeyEnv: 'WORK' } } } },
      /Set WORK/,
    ],
  ])('%s is not replaced, given %j', (name, given, error) => expect(() => choose(name, given)).toThrow(error));

  test('that is pinned holds on its own provider only, and below what the user says', () => {
    const agent = { pinnedModels: { sonnet: 'anthropic/claude-sonnet-4-6' } };
    expect([
      choose('sonnet', { agent }),
      choose('sonnet', { agent, env: { OPENAI_API_KEY: MOCK_KEY } }),
      choose('sonnet', { agent, env: { ...ANTHROPIC, ANTHROPIC_DEFAULT_SONNET_MODEL: 'team-main' } }),
      choose('sonnet', { agent, options: { model: 'sonnet' } }),
    ]).toEqual([
      'anthropic/claude-sonnet-4-6',
      'openai/gpt-6.2-sol',
      'anthropic/team-main',
      'anthropic/claude-sonnet-5-6',
    ]);
  });
});

describe('a model that the service does not have', () => {
  test('is replaced once, with one warning and both names in the receipt', async () => {
    const { run, sent } = await start(['unknown-model', DONE], { model: 'claude-sonnet-4-5' });
    const [first, second] = [await run(), await run()];
    const names = { model: 'anthropic/claude-sonnet-5-6', requestedModel: 'claude-sonnet-4-5' };
    expect([first.receipt, second.receipt]).toMatchObject([names, names]);
    expect([...first.notices, ...second.notices]).toEqual([expect.stringMatching(/4-5.*no such model.*5-6/)]);
    expect(sent()).toEqual(['claude-sonnet-4-5', 'claude-sonnet-5-6', 'claude-sonnet-5-6']);
  });

  test.each([
    ['the command line names it', {}, { model: 'claude-3-opus-20240229' }],
    ["it is a gateway's own", { model: 'haiku', env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'team-small' } }, {}],
    ['fallback is off', { model: 'claude-sonnet-4-5', settings: { modelFallback: false } }, {}],
  ])('fails the run when %s', async (_, given, request) => {
    const { run, sent } = await start(['unknown-model', DONE], given);
    expect([(await run(request)).receipt.status, sent().length]).toEqual(['failed', 1]);
  });
});

describe('a fallback model', () => {
  const settings = { limits: { retries: 1 } };

  test('takes over when the retries run out, for the rest of the run', async () => {
    const { run, sent } = await start(['overloaded', 'overloaded', { calls: [{ name: 'x', input: {} }] }, DONE], {
      settings,
    });
    const { receipt } = await run({ model: 'opus', fallbackModel: 'haiku' });
    expect(receipt).toMatchObject({
      status: 'done',
      model: 'anthropic/claude-haiku-5-5',
      requestedModel: 'anthropic/claude-opus-5-6',
    });
    expect(sent()).toEqual(['claude-opus-5-6', 'claude-opus-5-6', 'claude-haiku-5-5', 'claude-haiku-5-5']);
  });

  test('is checked before the first request', async () => {
    const { run, sent } = await start([DONE]);
    await expect(run({ fallbackModel: 'nowhere/model' })).rejects.toThrow(/nowhere\/model/);
    expect(sent()).toEqual([]);
  });

  test('never takes a local model to a remote one', async () => {
    const local = await startModelServer(chatWire(), ['overloaded'], { key: null });
    const { run, sent } = await start([DONE], {
      settings: { ...settings, providers: { ollama: { baseUrl: local.url } } },
    });
    const { receipt } = await run({ model: 'ollama/qwen3', fallbackModel: 'anthropic/sonnet' });
    expect([receipt.reason, sent()]).toEqual([expect.stringContaining('never falls back to a remote'), []]);
  });
});

describe('the catalogue', () => {
  const providerNamed = (name) =>
    createHarness({ plugins }).runtime.get(providerDirectorySlot).providers().byName.get(name);

  test.each(['anthropic', 'openai', 'google'])('has a price and a window for each size of %s', (name) => {
    const provider = providerNamed(name);
    for (const id of ['small', 'medium', 'large', 'fable'].map((size) => provider.resolve(size))) {
      expect(provider.models()[id]).toMatchObject({
        contextWindow: expect.any(Number),
        price: { input: expect.any(Number) },
      });
    }
  });

  test.each(['anthropic', 'google'])('lists nothing that %s is said to have retired', (name) => {
    const provider = providerNamed(name);
    expect(Object.keys(provider.models()).filter((id) => provider.hasRetired(id))).toEqual([]);
  });

  test('knows the key variables of compatible services', () => {
    expect(['groq', 'xai', 'mistral'].map((name) => providerNamed(name).missing())).toEqual([
      'Set GROQ_API_KEY.',
      'Set XAI_API_KEY.',
      'Set MISTRAL_API_KEY.',
    ]);
  });

  test('charges a long prompt at its tier', async () => {
    const events = [
      { type: 'message_start', message: { usage: { input_tokens: 200_000 } } },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1000 } },
      { type: 'message_stop' },
    ];
    const { run } = await start([{ events }], { model: 'claude-haiku-5-5' });
    expect((await run()).receipt.costUsd).toBeCloseTo(0.2 * 0.5 + 0.001 * 2.5, 9);
  });
});
