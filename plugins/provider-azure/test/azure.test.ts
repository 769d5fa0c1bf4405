import { chmodSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { troupe } from '#test/cli';
import claude from '@troupejs/format-claude';
import plugin from '@troupejs/provider-azure';
import {
  azureWire,
  createHarness,
  createProviderHarness,
  createWorkspace,
  messagesWire,
  MOCK_KEY,
  startModelServer,
} from '@troupejs/testing';

const DONE = { text: 'Done.' };

test("sends a deployment's name, and the key in Azure's header", async () => {
  const turns = [{ calls: [{ name: 'note', input: { text: 'a' } }] }, DONE];
  const { run, server } = await createProviderHarness(
    { plugin, wire: azureWire, model: 'azure/Team Deployment' },
    turns,
  );
  expect([(await run()).receipt.text, server.refusals]).toEqual(['Done.', []]);
  const [{ headers, body }] = server.requests;
  expect([body.model, headers['api-key'], headers.authorization]).toEqual(['Team Deployment', MOCK_KEY, undefined]);
});

test("Claude's switch leads to Foundry, with Foundry's key alone", async () => {
  const server = await startModelServer(messagesWire(), [DONE]);
  const env = {
    CLAUDE_CODE_USE_FOUNDRY: 'true',
    ANTHROPIC_FOUNDRY_BASE_URL: server.url,
    ANTHROPIC_FOUNDRY_API_KEY: MOCK_KEY,
    ANTHROPIC_AUTH_TOKEN: 'personal-key-1',
  };
  const { run } = createHarness({ plugins: [claude, plugin], env, settings: { model: undefined } });
  expect((await run({ agent: 'test:agent' })).receipt).toMatchObject({
    text: 'Done.',
    model: 'azure-foundry/claude-sonnet-5-6',
  });
});

test('does not start without a resource', async () => {
  await expect(createHarness({ plugins: [plugin] }).run({ model: 'azure/main' })).rejects.toThrow(
    /Set AZURE_RESOURCE_NAME/,
  );
});

test("the bundled chain takes the token of Azure's command line, and says what to do without one", async () => {
  const { url } = await startModelServer(azureWire(), [DONE], { key: 'made-up-access-token' });
  const token = JSON.stringify({ accessToken: 'made-up-access-token', expires_on: 4_000_000_000 });
  const workspace = createWorkspace({ '../bin/az': `#!/bin/sh\necho '${token}'\n` });
  // This one link of the chain, so that no metadata address is asked.
  const env = {
    AZURE_OPENAI_BASE_URL: url,
    AZURE_TOKEN_CREDENTIALS: 'AzureCliCredential',
    PATH: workspace.path('../bin'),
  };
  const run = () => troupe(workspace, ['run', '-m', 'azure/main', 'Hi'], { env });
  expect(await run()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no working credentials for Azure.*az login/),
  });
  chmodSync(workspace.path('../bin/az'), 0o755);
  expect(await run()).toMatchObject({ stdout: 'Done.\n' });
});
