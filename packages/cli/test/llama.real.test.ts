import { describe, expect, test } from '@jest/globals';
import { troupe } from '#test/cli';
import { startLlama } from '#test/llama';
import { createWorkspace, MOCK_KEY } from '@troupejs/testing';

const PROJECT = {
  '.claude/agents/fixer.md':
    '---\nname: fixer\ndescription: Fixes failing tests.\ntools: Read, Edit, Bash\n---\nFix the code, then run the tests.\n',
  'sum.mjs': 'export const sum = (a, b) => a - b;\n',
  'sum.test.mjs':
    "import { strictEqual } from 'node:assert';\nimport { sum } from './sum.mjs';\nstrictEqual(sum(2, 3), 5);\nconsole.log('sum is right');\n",
};
const FIX = [
  { name: 'Read', input: { file_path: 'sum.mjs' } },
  { name: 'Edit', input: { file_path: 'sum.mjs', old_string: 'a - b', new_string: 'a + b' } },
  { name: 'Bash', input: { command: 'node sum.test.mjs' } },
];
const ANSWER = 'The sum is fixed, and its test passes.';

describe.each([
  ['Chat Completions', 'llamacpp', '/v1'],
  ['Anthropic Messages', 'anthropic', ''],
  ['OpenAI Responses', 'openai', '/v1'],
])('llama.cpp over %s', (_, provider, path) => {
  async function runFixer(origin, key = MOCK_KEY) {
    const providers = { [provider]: { baseUrl: origin + path, apiKeyEnv: 'LLAMA_KEY' } };
    const workspace = createWorkspace({
      ...PROJECT,
      '~/.config/troupe/config.json': { providers, limits: { retries: 0 } },
    });
    const flags = [
      '--agent',
      'fixer',
      '-m',
      `${provider}/scripted`,
      '--permission-mode',
      'full-access',
      '-o',
      'stream-json',
    ];
    const { code, stdout, stderr } = await troupe(workspace, ['run', ...flags, 'Fix it.'], { env: { LLAMA_KEY: key } });
    const events = stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const goOn = () =>
      troupe(workspace, ['run', '--continue', '-m', `${provider}/scripted`, 'Say it again.'], {
        env: { LLAMA_KEY: key },
      });
    return { code, stderr, events, workspace, goOn };
  }

  test('a Claude-style agent reads, edits and tests code, and its conversation can be continued', async () => {
    const { code, stderr, events, workspace, goOn } = await runFixer(await startLlama(FIX, ANSWER));
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(workspace.read('sum.mjs')).toBe('export const sum = (a, b) => a + b;\n');
    const results = events.filter(({ type }) => type === 'tool-end').map(({ result }) => result.content[0].text);
    expect(results).toEqual([
      expect.stringContaining('a - b'),
      expect.any(String),
      expect.stringContaining('sum is right'),
    ]);
    const { receipt } = events.at(-1);
    expect(receipt).toMatchObject({
      text: ANSWER,
      filesChanged: ['sum.mjs'],
      commands: ['node sum.test.mjs'],
      costUsd: null,
    });
    expect(receipt.usage.cached).toBeGreaterThan(receipt.usage.input / 2);
    expect(await goOn()).toMatchObject({ code: 0, stdout: `${ANSWER}\n` });
  });

  test('a prompt too long for the server, and a wrong key, each fail with the cause', async () => {
    const origin = await startLlama(FIX, ANSWER, 512);
    expect(await runFixer(origin)).toMatchObject({ code: 1, stderr: expect.stringMatching(/context/) });
    expect(await runFixer(origin, 'a-wrong-made-up-key')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/401.*LLAMA_KEY/),
    });
  });
});
