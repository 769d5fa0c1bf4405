import { describe, expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import anthropic from '@troupejs/provider-anthropic';
import compatible from '@troupejs/provider-compatible';
import { chatWire, createProviderHarness, listen, messagesWire, openRouterWire } from '@troupejs/testing';

const chat = { plugin: compatible, wire: chatWire, model: 'work/model' };
const claude = { plugin: anthropic, wire: messagesWire, model: 'anthropic/claude-sonnet-5-6' };
const DONE = { text: 'Done.' };
const refusal = (message, status = 400, code?) => ({ status, body: { error: { message, code } } });

/** What one attempt throws. */
async function errorFor(turn) {
  const { runtime } = await createProviderHarness(chat, [turn]);
  const model = runtime.get(slots.modelChooser).find(chat.model);
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hi' }] }];
  const request = { model, system: '', messages, tools: [], session: 's', signal: new AbortController().signal };
  return model.provider
    .stream(request)
    [Symbol.asyncIterator]()
    .next()
    .catch((error) => error);
}

test.each([
  'Input is too long for requested model.',
  "This model's maximum prompt length is 8000 but the request contains 9000 tokens.",
  'Please reduce the length of the messages or completion.',
  "The input (9000 tokens) is longer than the model's context length (8000 tokens).",
  'The number of tokens to keep is greater than the context length',
  'prompt too long; exceeded max context length',
  'Prompt exceeds max length',
  'Prompt contains 9000 tokens, too large for model with 8000 maximum context length',
  'prompt token count of 9000 exceeds the limit of 8000',
  'Your request exceeded model token limit: 8000',
  'invalid params, context window exceeds limit',
  'Range of input length should be [1, 8000]',
  'litellm.ContextWindowExceededError: context window exceeded',
])('"%s" is an overflow', async (message) => expect((await errorFor(refusal(message))).kind).toBe('overflow'));

test.each([
  [refusal('Too many tokens, please wait before trying again.'), { kind: 'transient', hint: 'busy' }],
  [refusal('Request too large, try again in 3s', 413, 'rate_limit_exceeded'), { kind: 'overflow' }],
  [refusal('Please try again in 1m2.5s.', 429), { retryAfterMs: 62_500 }],
  [refusal('Try again in 17 seconds.', 429), { retryAfterMs: 17_000 }],
  [refusal('Please try again in 250ms.', 429), { retryAfterMs: 250 }],
  [{ events: [{ error: { message: 'Try again in 2.1s', code: 'rate_limit_exceeded' } }] }, { retryAfterMs: 2100 }],
  [refusal('Your input was flagged.', 403), { kind: 'final', message: expect.stringContaining('Reword') }],
  [
    { status: 502, body: '<html><title>Bad gateway</title><p>…</p></html>' },
    { message: 'work/model answered 502: Bad gateway.' },
  ],
  [
    {
      events: [
        {
          error: {
            code: 400,
            message: 'Provider returned error',
            metadata: { raw: '{"error":{"message":"prompt is too long"}}' },
          },
        },
      ],
    },
    { kind: 'overflow', message: expect.stringMatching(/: prompt is too long\.$/) },
  ],
])('reads %j', async (turn, expected) => expect(await errorFor(turn)).toMatchObject(expected));

describe('retries', () => {
  const soon = (status) => ({ ...refusal('No.', status), headers: { 'retry-after-ms': '1' } });

  test.each([
    [529, 13],
    [408, 5],
    [400, 1],
  ])('a %d gets %d attempts', async (status, attempts) => {
    const { run, server } = await createProviderHarness(chat, [soon(status)]);
    expect([(await run()).receipt.status, server.requests.length]).toEqual(['failed', attempts]);
  });

  test('a long wait is announced, and can be interrupted', async () => {
    const { run } = await createProviderHarness(chat, [refusal('Try again in 2 minutes.', 429)]);
    const cancel = new AbortController();
    const { receipt } = await run({
      signal: cancel.signal,
      onEvent: (event) => event.delayMs === 120_000 && cancel.abort(),
    });
    expect(receipt.status).toBe('interrupted');
  });

  test('keep-alives hold a queued request open, up to a bound', async () => {
    const baseUrl = await listen((_, response) => {
      const timer = setInterval(() => response.write(': queued\n\n'), 10);
      response.on('close', () => clearInterval(timer));
    });
    const limits = { idleTimeoutSeconds: 0.5, retries: 0 };
    const { run } = await createProviderHarness(chat, [], { provider: { baseUrl }, limits });
    expect((await run()).receipt.reason).toMatch(/nothing but keep-alives for 2 s/);
  });
});

test('a stream that is cut is still paid for, and its call was shown as it arrived', async () => {
  const turn = { calls: [{ name: 'note', input: { text: 'Half of this arrives.' } }], fault: 'cut' };
  const { run } = await createProviderHarness(claude, [turn], { limits: { retries: 0 } });
  const { receipt, events } = await run();
  expect([receipt.usage, receipt.costUsd > 0]).toEqual([{ input: 1000, cached: 600, output: 1 }, true]);
  expect(events.filter(({ type }) => type === 'call-delta')).toMatchObject([
    { name: 'note', text: '{"text":"Half of' },
  ]);
});

test.each([
  'tools.1.custom.input_schema: JSON schema is invalid.',
  "Invalid schema for function 'odd': that is no pattern.",
  'GenerateContentRequest.tools[0].function_declarations[1].parameters: that is no type.',
])('only the tool that "%s" blames is left out', async (message) => {
  const tools = ['odd', 'plain'].map((name) => ({ name, description: name, parameters: {}, run: () => '' }));
  const { run, server } = await createProviderHarness(chat, [refusal(message), DONE], {
    tools,
    limits: { retries: 0 },
  });
  const { receipt, events } = await run();
  expect([receipt.status, server.requests[1].body.tools.map((tool) => tool.function.name)]).toEqual([
    'done',
    ['note', 'plain'],
  ]);
  expect(events.find(({ type }) => type === 'retry').reason).toContain('Leaving out: the tool odd.');
});

describe('images', () => {
  const png = (width, mediaType = 'image/png') => {
    const header = Buffer.from('89504e470d0a1a0a0000000d494844520000000000000001080000000000000000', 'hex');
    header.writeUInt32BE(width, 16);
    return { type: 'image', mediaType, data: header.toString('base64') };
  };
  const sentIn = (server, images) =>
    images.map(({ data }) => JSON.stringify(server.requests.at(-1).body).includes(data));

  test('that are known to be too large are never sent, and a wrong type is corrected', async () => {
    const prompt = [png(16, 'image/jpeg'), png(9000)];
    const { run, server } = await createProviderHarness(claude, [DONE]);
    expect((await run({ prompt })).notices).toEqual([expect.stringContaining('9000 pixels long')]);
    expect([server.refusals, sentIn(server, prompt)]).toEqual([[], [true, false]]);
    expect(server.requests[0].body.messages[0].content[0].source.media_type).toBe('image/png');
  });

  test('that a gateway refuses take no good ones with them, earlier or later', async () => {
    const images = [png(16), png(9000), png(17), png(8500), png(18)];
    const { run, server } = await createProviderHarness({ ...chat, wire: openRouterWire }, [DONE]);
    for (const prompt of [images.slice(0, 1), images.slice(1, 4), images.slice(4)]) await run({ prompt });
    expect([server.refusals.length, sentIn(server, images)]).toEqual([1, [true, false, true, false, true]]);
  });

  test('are tried one by one when the service does not say which is bad', async () => {
    const prompt = [png(16), png(500)];
    const vague = refusal('Could not process image');
    const { run, server } = await createProviderHarness(chat, [vague, vague, DONE]);
    expect([(await run({ prompt })).receipt.status, sentIn(server, prompt)]).toEqual(['done', [false, true]]);
  });
});
