import { describe, expect, test } from '@jest/globals';
import plugin from '@troupejs/provider-compatible';
import {
  chatWire,
  createHarness,
  createProviderHarness,
  deepSeekWire,
  listen,
  openRouterWire,
  providerConformance,
  startModelServer,
} from '@troupejs/testing';

const example = { plugin, wire: chatWire, model: 'local/some-model' };
const DONE = { text: 'Done.' };
const NOTE = { calls: [{ name: 'note', input: { text: 'a' } }] };
const stream = (deltas, usage?) => ({
  events: [
    ...deltas.map((delta) => ({ choices: [{ delta }] })),
    { choices: [{ delta: {}, finish_reason: 'stop' }] },
    { usage },
  ],
});

describe('conformance', () => {
  test.each(providerConformance(example))('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

const whole = (text, fields) => [{ ...fields, function: { name: 'note', arguments: JSON.stringify({ text }) } }];
const pieces = (text, { id, index }) => [
  { id, index, function: { name: 'note', arguments: '' } },
  { index, function: { arguments: '{"text":' } },
  { index, function: { arguments: `"${text}"}` } },
];

test.each([
  ['whole, both at index 0', [...whole('a', { id: 'x', index: 0 }), ...whole('b', { id: 'y', index: 0 })]],
  ['in pieces, both at index 0', [...pieces('a', { id: 'x', index: 0 }), ...pieces('b', { id: 'y', index: 0 })]],
  ['in pieces, with no index', [...pieces('a', { id: 'x' }), ...pieces('b', { id: 'y' })]],
  ['in pieces, with no id', [...pieces('a', { index: 0 }), ...pieces('b', { index: 1 })]],
  ['whole, with neither', [...whole('a', {}), ...whole('b', {})]],
  [
    'interleaved',
    pieces('a', { id: 'x', index: 0 }).flatMap((each, at) => [each, pieces('b', { id: 'y', index: 1 })[at]]),
  ],
  [
    'with objects for arguments',
    ['a', 'b'].map((text, index) => ({ index, function: { name: 'note', arguments: { text } } })),
  ],
])('two calls stay two when they arrive %s', async (_, fragments) => {
  const { run, notes } = await createProviderHarness(example, [
    stream(fragments.map((each) => ({ tool_calls: [each] }))),
    DONE,
  ]);
  expect((await run()).receipt.status).toBe('done');
  expect(notes).toEqual([{ text: 'a' }, { text: 'b' }]);
});

test('returns reasoning in the field that it came in', async () => {
  const { run, server } = await createProviderHarness({ ...example, wire: () => chatWire('reasoning') }, [
    { reasoning: 'Hm.', ...NOTE },
    DONE,
  ]);
  await run();
  expect([server.refusals, server.requests[1].body.messages[2].reasoning]).toEqual([[], 'Hm.']);
});

test("returns OpenRouter's reasoning details unchanged, and takes its word for the cost", async () => {
  const details = [{ type: 'reasoning.encrypted', data: 'sealed' }];
  const turn = stream([{ reasoning_details: details }, { content: 'Hi.' }], {
    prompt_tokens: 1,
    completion_tokens: 1,
    cost: 0.25,
  });
  const { run, server } = await createProviderHarness({ ...example, model: 'openrouter/vendor/model' }, [turn]);
  expect((await run()).receipt.costUsd).toBe(0.25);
  await run();
  expect(server.requests[1].body).toMatchObject({
    model: 'vendor/model',
    messages: [{}, {}, { reasoning_details: details }, {}],
  });
});

test('gives Claude on OpenRouter its thinking back whole, marks it for caching and passes the effort on', async () => {
  const claude = { plugin, wire: openRouterWire, model: 'openrouter/anthropic/claude-sonnet-5.5' };
  const { run, server } = await createProviderHarness(claude, [{ reasoning: 'Let me look.', ...NOTE }, DONE]);
  expect([(await run({ effort: 'max' })).receipt.status, server.refusals]).toEqual(['done', []]);
  expect(server.requests[1].body).toMatchObject({
    cache_control: { type: 'ephemeral' },
    reasoning: { effort: 'max' },
    messages: [{}, {}, { reasoning_details: [{ text: 'Let me look.', signature: 'signature-0' }] }, {}],
  });
});

test.each([
  ['deepseek/deepseek-v4-pro', 0],
  ['proxy/unheard-of', 1],
])('gives %s the field for reasoning on every turn', async (model, refusals) => {
  const turns = [{ reasoning: 'Hm.', ...NOTE }, NOTE, DONE];
  const { run, server } = await createProviderHarness({ plugin, wire: deepSeekWire, model }, turns);
  expect([(await run()).receipt.status, server.refusals.length]).toEqual(['done', refusals]);
  expect(server.requests.at(-1).body.messages.flatMap((message) => message.reasoning_content ?? [])).toEqual([
    'Hm.',
    '',
  ]);
});

test('gives Mistral call ids of nine letters and digits', async () => {
  const { run, server } = await createProviderHarness({ ...example, model: 'mistral/mistral-large-4' }, [NOTE, DONE]);
  expect([(await run()).receipt.status, server.requests[1].body.messages[3].tool_call_id]).toEqual([
    'done',
    expect.stringMatching(/^[a-z\d]{9}$/),
  ]);
});

test('keeps think tags out of the answer', async () => {
  const { run } = await createProviderHarness(example, [{ text: '<think>Hm.</think>\n\nHello.' }]);
  expect((await run()).receipt.text).toBe('Hello.');
});

test('sends an effort and an output cap only as configured', async () => {
  const provider = {
    models: { big: { efforts: ['low', 'high'], maxOutput: 900 } },
    options: { maxTokensField: 'max_completion_tokens' },
  };
  const { run, server } = await createProviderHarness(example, [DONE], { provider });
  expect((await run({ effort: 'max' })).notices).toEqual([
    expect.stringContaining('providers.local.models.some-model.efforts'),
  ]);
  await run({ effort: 'max', model: 'big' });
  const sent = server.requests.map(({ body }) => [body.reasoning_effort, body.max_completion_tokens, body.max_tokens]);
  expect(sent).toEqual([
    [undefined, undefined, undefined],
    ['high', 900, undefined],
  ]);
});

test('goes on without images when the model takes none', async () => {
  const { run, server } = await createProviderHarness(example, [
    { status: 500, body: { error: { message: 'image input is not supported' } } },
    DONE,
  ]);
  const { receipt } = await run({ prompt: [{ type: 'image', mediaType: 'image/png', data: 'AAAA' }] });
  expect([receipt.status, server.requests[1].body.messages[1].content]).toEqual([
    'done',
    '[An image that this model does not accept.]',
  ]);
});

test('warns when Ollama has silently cut the prompt', async () => {
  const { run } = await createProviderHarness({ ...example, model: 'ollama/small-one' }, [DONE]);
  expect((await run()).notices).toEqual([]);
  expect((await run({ prompt: 'word '.repeat(4000) })).notices).toEqual([
    expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
  ]);
});

test("an endpoint with no key of its own gets nobody else's", async () => {
  const server = await startModelServer(chatWire(), [DONE], { key: null });
  const env = { OPENAI_API_KEY: 'made-up-openai', OPENROUTER_API_KEY: 'made-up-openrouter' };
  const { run } = createHarness({
    plugins: [plugin],
    env,
    settings: { model: 'mine/m', providers: { mine: { baseUrl: server.url } } },
  });
  expect((await run()).receipt.text).toBe('Done.');
  expect(JSON.stringify(server.requests[0].headers)).not.toMatch(/authorization|made-up/);
});

test.each([
  ['a web page', 200, (response) => response.end('<html>Sign in</html>'), /not a stream of events.*base URL/],
  ['one endless line', 200, (response) => response.write(`data: ${'x'.repeat(9 * 1024 * 1024)}`), /larger than 8 MiB/],
  ['an endless error', 400, (response) => response.write('x'.repeat(200_000)), /answered 400: x{399}…$/],
  ['a demand for --jinja', 500, (response) => response.end('tools param requires --jinja flag'), /can call tools/],
])('says so when the server sends %s', async (_, status, write, reason) => {
  const baseUrl = await listen((_request, response) => write(response.writeHead(status)));
  const { run } = await createProviderHarness(example, [], { provider: { baseUrl } });
  expect((await run()).receipt.reason).toMatch(reason);
});

const [FIRST] = whole('a', { id: 'x', index: 0 });

test.each([
  ['a fragment whose function is null', [FIRST, { index: 0, function: null }]],
  ['an empty fragment after it', [FIRST, { index: 1, id: '', function: { name: '', arguments: '' } }]],
  ['a number for an id', [{ ...FIRST, id: 1 }]],
  ['an index in its first fragment only', [pieces('a', { id: 'x', index: 0 })[0], ...pieces('a', {}).slice(1)]],
])('a call with %s runs once', async (_, fragments) => {
  const turn = stream(fragments.map((each) => ({ tool_calls: [each] })));
  const { run, notes } = await createProviderHarness(example, [turn, DONE]);
  await run();
  expect(notes).toEqual([{ text: 'a' }]);
});

async function answeredWith(body) {
  const baseUrl = await listen((_request, response) => response.end(body));
  const { run } = await createProviderHarness(example, [], { provider: { baseUrl }, limits: { retries: 0 } });
  return (await run()).receipt;
}
const chunk = (fields) => `data: ${JSON.stringify(fields)}\n\n`;
const saying = (finish_reason, more = {}) => ({ choices: [{ delta: { content: 'Hi.' }, finish_reason, ...more }] });
const SPENT = { code: 402, message: 'Pay first' };

test.each([
  ['in a choice', chunk(saying('error', { error: SPENT }))],
  ['as the chunk itself', chunk({ object: 'error', ...SPENT })],
  ['in a field of its own', `error: ${JSON.stringify(SPENT)}\n\n`],
  ['as the text of an event', 'event: error\ndata: Pay first: insufficient_quota\n\n'],
  ['as a document', JSON.stringify({ error: SPENT })],
])('an error under HTTP 200 is understood when it comes %s', async (_, body) => {
  expect((await answeredWith(body)).reason).toMatch(/Pay first.*out of quota/);
});

test.each(['insufficient_system_resource', 'network_error'])('a reply that ends with %s is not whole', async (why) => {
  expect(await answeredWith(chunk(saying(why)))).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining(why),
  });
});

test('the last event needs no blank line after it, but must be whole', async () => {
  const body = chunk(saying('stop'));
  expect((await answeredWith(body.slice(0, -1))).text).toBe('Hi.');
  expect((await answeredWith(body.slice(0, -4))).reason).toMatch(/cut off/);
});

const USAGE = { prompt_tokens: 7, completion_tokens: 2 };

test.each([
  ['Moonshot', saying('stop', { usage: USAGE })],
  ['Groq', { ...saying('stop'), x_groq: { usage: USAGE } }],
])('usage counts where %s puts it', async (_, fields) => {
  expect((await answeredWith(chunk(fields))).usage).toMatchObject({ input: 7, output: 2 });
});
