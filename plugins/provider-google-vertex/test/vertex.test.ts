import { expect, test } from '@jest/globals';
import { troupe } from '#test/cli';
import plugin from '@troupejs/provider-google-vertex';
import {
  createHarness,
  createProviderHarness,
  createWorkspace,
  listen,
  startModelServer,
  vertexClaudeWire,
  vertexGeminiWire,
} from '@troupejs/testing';

const DONE = { text: 'Done.' };
const TURNS = [{ reasoning: 'Hm.', calls: [{ name: 'note', input: { text: 'a' } }] }, DONE];

test("carries Gemini's calls and signatures, with a key", async () => {
  const { run, server } = await createProviderHarness(
    { plugin, wire: vertexGeminiWire, model: 'google-vertex/gemini-3.8-flash' },
    TURNS,
  );
  const { receipt } = await run();
  expect([receipt.text, receipt.costUsd > 0, server.refusals]).toEqual(['Done.', true, []]);
});

test("carries Claude's calls and thinking, under Vertex's own ids", async () => {
  const server = await startModelServer(vertexClaudeWire(), TURNS, { key: null });
  const env = {
    ANTHROPIC_VERTEX_BASE_URL: `${server.url}/v1`,
    ANTHROPIC_VERTEX_PROJECT_ID: 'p',
    CLOUD_ML_REGION: 'us-east5',
    CLAUDE_CODE_SKIP_VERTEX_AUTH: '1',
  };
  const { receipt } = await createHarness({ plugins: [plugin], env }).run({
    model: 'google-vertex-anthropic/claude-haiku-4-5-20251001',
  });
  expect([receipt.text, receipt.costUsd > 0, server.refusals]).toEqual(['Done.', true, []]);
  expect(server.requests[0].path).toBe(
    '/v1/projects/p/locations/us-east5/publishers/anthropic/models/claude-haiku-4-5@20251001:streamRawPredict',
  );
});

test.each([
  [{}, /Set ANTHROPIC_VERTEX_PROJECT_ID/],
  [{ ANTHROPIC_VERTEX_PROJECT_ID: 'p', CLOUD_ML_REGION: 'us east' }, /CLOUD_ML_REGION is "us east"/],
])('does not start with %j', async (env, error) => {
  await expect(
    createHarness({ plugins: [plugin], env }).run({ model: 'google-vertex-anthropic/sonnet' }),
  ).rejects.toThrow(error);
});

test('the bundled chain fetches a token, which is never shown, and says what to do without credentials', async () => {
  const token = 'made-up-access-token';
  const { url } = await startModelServer(vertexClaudeWire(), [{ text: `It is ${token}` }], { key: token });
  const tokenUrl = await listen((_, response) =>
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ access_token: token, expires_in: 3600 })),
  );
  const workspace = createWorkspace({ 'subject.txt': 'made-up-subject' });
  const source = {
    credential_source: { file: workspace.path('subject.txt') },
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
  };
  workspace.write({
    'account.json': { type: 'external_account', audience: 'made-up', token_url: tokenUrl, ...source },
  });
  // On Google's own machines the first of these is not enough. A named file of credentials also keeps the chain away.
  const noMetadata = { METADATA_SERVER_DETECTION: 'none', GCE_METADATA_HOST: new URL(tokenUrl).host };
  const env = {
    CLAUDE_CODE_USE_VERTEX: '1',
    ANTHROPIC_VERTEX_BASE_URL: url,
    ANTHROPIC_VERTEX_PROJECT_ID: 'p',
    ...noMetadata,
  };
  const signedIn = { ...env, GOOGLE_APPLICATION_CREDENTIALS: workspace.path('account.json') };
  expect(await troupe(workspace, ['run', 'Hi'], { env: signedIn })).toMatchObject({ stdout: 'It is [secret]\n' });
  const signedOut = { ...env, GOOGLE_APPLICATION_CREDENTIALS: workspace.path('absent.json') };
  expect(await troupe(workspace, ['run', 'Hi'], { env: signedOut })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no working credentials for Google Cloud.*gcloud auth/),
  });
});
