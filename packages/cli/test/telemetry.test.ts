import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { scripted, troupe } from '#test/cli';
import { call, createWorkspace, listen } from '@troupejs/testing';

const KEY = 'made-up-key-0123456789';
const SCRIPT = {
  default: [call('delegate', { agent: 'kid', prompt: 'PRIVATE task' }), 'PRIVATE answer'],
  kid: [{ ...call('Read', { file_path: 'PRIVATE.txt' }), usage: { input: 7, output: 2, cached: 1 } }, 'PRIVATE report'],
};

/** Runs a tree of two agents beside an OTLP receiver. */
async function traced({ env = {}, files = {}, flags = [], status = 200 }) {
  const received = [];
  const endpoint = await listen((request, response) => {
    void buffer(request).then((body) => {
      received.push({ url: request.url, headers: request.headers, body: body.toString() });
      response.writeHead(status).end();
    });
  });
  const workspace = createWorkspace({
    '.claude/agents/kid.md': '---\nname: kid\ndescription: d\n---\nPRIVATE',
    ...files,
  });
  const result = await troupe(
    workspace,
    ['-p', `PRIVATE ${KEY}`, '-o', 'json', ...scripted(workspace, SCRIPT), ...flags],
    {
      env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OPENAI_API_KEY: KEY, ...env },
    },
  );
  const spans = () =>
    received
      .flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans)
      .map((span) => ({
        ...span,
        attributes: Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
      }));
  return { ...result, received, spans };
}

const ON = { TROUPE_TELEMETRY: '1', OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' };

test('one trace holds the tree, below the caller’s span, and none of its text', async () => {
  const [traceId, spanId] = ['ab'.repeat(16), 'cd'.repeat(8)];
  const { spans, received, json } = await traced({ env: { ...ON, TRACEPARENT: `00-${traceId}-${spanId}-01` } });
  const below = (parent, depth) =>
    spans()
      .filter(({ parentSpanId }) => parentSpanId === parent)
      .flatMap((span) => [' '.repeat(depth) + span.name.replace(/^chat .*/, 'chat'), ...below(span.spanId, depth + 1)]);

  expect(below(spanId, 0)).toEqual([
    'invoke_agent default',
    ' chat',
    ' execute_tool delegate',
    '  invoke_agent kid',
    '   chat',
    '   execute_tool Read',
    '   chat',
    ' chat',
  ]);
  expect(new Set(spans().map((span) => span.traceId))).toEqual(new Set([traceId]));
  expect(spans().find(({ name }) => name === 'invoke_agent kid').attributes).toMatchObject({
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.id': 'claude:kid',
    'gen_ai.conversation.id': json().session,
    'gen_ai.provider.name': 'script',
    'gen_ai.usage.input_tokens': 7,
    'troupe.status': 'done',
  });
  expect(spans().find(({ name }) => name === 'execute_tool Read').status).toEqual({ code: 2 });
  expect(JSON.stringify(received)).not.toContain('PRIVATE');
});

test('text is there when asked for, with keys masked', async () => {
  const { spans, received } = await traced({
    env: { ...ON, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' },
  });
  expect(JSON.parse(spans()[0].attributes['gen_ai.input.messages'])[0]).toEqual({
    role: 'user',
    parts: [{ type: 'text', content: 'PRIVATE [secret]' }],
  });
  expect(JSON.stringify(received)).not.toContain(KEY);
});

test('the user’s file switches it on, with protobuf and the standard variables', async () => {
  const { received } = await traced({
    files: { '~/.config/troupe/config.json': { telemetry: true } },
    env: { OTEL_EXPORTER_OTLP_HEADERS: 'x-team=blue', OTEL_SERVICE_NAME: 'nightly' },
  });
  expect(received).toMatchObject([
    {
      url: '/v1/traces',
      headers: { 'content-type': 'application/x-protobuf', 'x-team': 'blue' },
      body: expect.stringMatching(/nightly.*invoke_agent default/s),
    },
  ]);
});

test.each([
  ['with the standard variables alone', {}, 0],
  ['when the SDK is disabled', { env: { ...ON, OTEL_SDK_DISABLED: 'true' } }, 0],
  ['by a trusted project’s setting', { files: { '.trouperc': { telemetry: true } }, flags: ['--trust'] }, 2],
  [
    'by a trusted project’s plugins or variables',
    { files: { '.trouperc': { plugins: ['telemetry'] }, '.claude/settings.json': { env: ON } }, flags: ['--trust'] },
    0,
  ],
  ['by gRPC, which is refused', { env: { ...ON, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' } }, 2],
])('nothing is sent %s', async (_, options, code) => {
  expect(await traced(options)).toMatchObject({ code, received: [] });
});

test('a collector that refuses is a warning', async () => {
  const { code, stderr } = await traced({ env: ON, status: 401 });
  expect([code, stderr]).toEqual([0, expect.stringMatching(/warning: The trace was not sent to .*Unauthorized/)]);
});
