import { describe, expect, test } from '@jest/globals';
import { troupe } from '#test/cli';
import claude from '@troupejs/format-claude';
import plugin from '@troupejs/provider-amazon-bedrock';
import {
  awsFrame,
  bedrockWire,
  createHarness,
  createWorkspace,
  listen,
  providerConformance,
  startModelServer,
} from '@troupejs/testing';

const DONE = { text: 'Done.' };
const KEYS = { AWS_ACCESS_KEY_ID: 'MADEUPKEYID', AWS_SECRET_ACCESS_KEY: 'made-up-secret' };
const SWITCH = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'eu-west-1', ANTHROPIC_API_KEY: 'personal-key-1' };

describe('conformance', () => {
  const example = { plugin, wire: bedrockWire, model: 'amazon-bedrock/us.anthropic.claude-sonnet-5-5' };
  const checks = providerConformance(example).filter(({ name }) => !name.includes('unknown model'));
  test.each(checks)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

/** Every case here has its keys at hand, so the chain, which can ask the machine's metadata address, never starts. */
async function start(env, turns = [DONE]) {
  const server = await startModelServer(bedrockWire(), turns, { key: null });
  const files = {
    '~/.claude/settings.json': { env: { ...SWITCH, ...KEYS, ANTHROPIC_BEDROCK_BASE_URL: server.url, ...env } },
  };
  return { ...createHarness({ plugins: [claude, plugin], files, settings: { model: undefined } }), server };
}

test.each([
  ['eu-west-1', undefined, 'eu.anthropic.claude-sonnet-5-5'],
  ['us-west-2', 'claude-haiku-4-5', 'us.anthropic.claude-haiku-4-5-20251001-v1:0'],
  ['sa-east-1', 'anthropic/opus', 'global.anthropic.claude-opus-5-5'],
  [
    'us-west-2',
    'arn:aws:bedrock:us-west-2:1:application-inference-profile/a',
    'arn:aws:bedrock:us-west-2:1:application-inference-profile/a',
  ],
])("Claude's switch in %s signs a request for %s as %s", async (AWS_REGION, model, id) => {
  const { run, server } = await start({ AWS_REGION });
  expect((await run({ agent: 'test:agent', model })).receipt).toMatchObject({
    text: 'Done.',
    model: `amazon-bedrock/${id}`,
  });
  const [{ path, headers }] = server.requests;
  expect(path).toContain(encodeURIComponent(id));
  expect(headers.authorization).toMatch(
    new RegExp(`^AWS4-HMAC-SHA256 Credential=MADEUPKEYID/\\d{8}/${AWS_REGION}/bedrock/`),
  );
  expect(JSON.stringify(server.requests)).not.toMatch(/personal-key|made-up-secret|structured-outputs/);
});

test('leaves the signing to a gateway that does it', async () => {
  const { run, server } = await start({ CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1' });
  await run({ agent: 'test:agent' });
  expect(server.requests[0].headers.authorization).toBeUndefined();
});

test('says what to check when the region lacks the model', async () => {
  const { run } = await start({}, [{ status: 400, body: { message: 'The provided model identifier is invalid.' } }]);
  expect((await run({ agent: 'test:agent' })).receipt.reason).toMatch(/identifier is invalid.*AWS_REGION/);
});

test.each([
  [{ AWS_REGION: '', ANTHROPIC_BEDROCK_BASE_URL: '' }, /Set AWS_REGION/],
  [{ AWS_REGION: 'Ireland' }, /AWS_REGION is "Ireland"/],
])('does not start with %j', async (env, error) => {
  await expect((await start(env)).run({ agent: 'test:agent' })).rejects.toThrow(error);
});

test("speaks Converse to another maker's model", async () => {
  const events = {
    contentBlockDelta: { contentBlockIndex: 0, delta: { text: 'Hello.' } },
    messageStop: { stopReason: 'end_turn' },
    metadata: { usage: { inputTokens: 10, outputTokens: 2, totalTokens: 12 } },
  };
  const seen = [];
  const url = await listen(({ url: path, headers }, response) => {
    seen.push(path, headers.authorization.slice(0, 4));
    response.end(
      Buffer.concat(
        Object.entries(events).map(([type, body]) => awsFrame({ ':message-type': 'event', ':event-type': type }, body)),
      ),
    );
  });
  const { run } = await start({ ANTHROPIC_BEDROCK_BASE_URL: url });
  const { receipt } = await run({ agent: 'test:agent', model: 'amazon-bedrock/zai.glm-5' });
  expect([receipt.text, receipt.costUsd > 0, seen]).toEqual([
    'Hello.',
    true,
    ['/model/zai.glm-5/converse-stream', 'AWS4'],
  ]);
});

test('the bundled chain reads a profile, and says what to do without one', async () => {
  const { url } = await startModelServer(bedrockWire(), [DONE], { key: 'PROFILEKEYID' });
  const env = { ...SWITCH, ANTHROPIC_BEDROCK_BASE_URL: url, AWS_EC2_METADATA_DISABLED: 'true' };
  const workspace = createWorkspace({
    '~/.aws/credentials': '[work]\naws_access_key_id=PROFILEKEYID\naws_secret_access_key=made-up\n',
  });
  expect(await troupe(workspace, ['run', 'Hi'], { env: { ...env, AWS_PROFILE: 'work' } })).toMatchObject({
    stdout: 'Done.\n',
  });
  expect(await troupe(workspace, ['run', 'Hi'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no working credentials for AWS.*aws sso login/),
  });
});
