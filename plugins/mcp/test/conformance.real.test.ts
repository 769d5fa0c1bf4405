import { execFile } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { cleanEnvironment } from '#test/cli';
import { createWorkspace } from '@troupejs/testing';
import { here } from './support.ts';

const SUITE = here('../node_modules/@modelcontextprotocol/conformance/dist/index.js');

// All of the suite's client scenarios.
// prettier-ignore
const SCENARIOS = [
  'initialize', 'tools_call', 'elicitation-sep1034-client-defaults', 'sse-retry',
  'auth/metadata-default', 'auth/metadata-var1', 'auth/metadata-var2', 'auth/metadata-var3',
  'auth/scope-from-www-authenticate', 'auth/scope-from-scopes-supported', 'auth/scope-omitted-when-undefined',
  'auth/scope-step-up', 'auth/scope-retry-limit', 'auth/resource-mismatch', 'auth/pre-registration',
  'auth/token-endpoint-auth-basic', 'auth/token-endpoint-auth-post', 'auth/token-endpoint-auth-none',
  'auth/2025-03-26-oauth-metadata-backcompat', 'auth/2025-03-26-oauth-endpoint-fallback',
  'auth/basic-cimd', 'auth/client-credentials-basic', 'auth/client-credentials-jwt',
];

test.each(SCENARIOS)('passes the MCP conformance scenario %s', async (scenario) => {
  const workspace = createWorkspace();
  const command = `"${process.execPath}" "${here('fixtures/conformance-client.mjs')}"`;
  const args = [
    '--import',
    here('fixtures/loopback.mjs'),
    SUITE,
    'client',
    '--command',
    command,
    '--scenario',
    scenario,
  ];
  const report = await new Promise((resolve) => {
    const options = { cwd: workspace.cwd, env: cleanEnvironment(workspace) };
    execFile(process.execPath, args, options, (_, stdout, stderr) => resolve(stdout + stderr));
  });
  expect(report).toMatch(/Passed: [1-9][^]*OVERALL: PASSED/);
});
