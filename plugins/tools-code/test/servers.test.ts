import { chmodSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { surveyTrust } from '@troupejs/kit/contracts';
import {
  allowEverything,
  createHarness,
  createWorkspace,
  toolConformance,
  type HarnessOptions,
} from '@troupejs/testing';
import code from '@troupejs/tools-code';
import { perform } from './support.ts';

const SERVER = fileURLToPath(new URL('./word-server.js', import.meta.url));
const words = (...flags: string[]) =>
  [
    code,
    { servers: { words: { command: [process.execPath, SERVER, ...flags], languages: { '.txt': 'words' } } } },
  ] as const;
const files = { 'a.txt': 'word\n' };
const at = { path: 'a.txt', line: 1, symbol: 'word' };

test.each(
  [
    { tool: 'usages', input: at, slowInput: { path: 'slow.txt', line: 1, symbol: 'slow' } },
    { tool: 'rename', input: { ...at, new_name: 'term' } },
  ].flatMap((each) =>
    toolConformance({ plugins: [words('--pull')], files: { ...files, 'slow.txt': 'slow' }, trusted: true, ...each }),
  ),
)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

/** A marker in place of a program, in a folder that is the whole PATH. */
async function withMarker(program: string, path: string, options: Partial<HarnessOptions> = {}) {
  const workspace = createWorkspace({ [program]: '#!/bin/sh\necho "$OPENAI_API_KEY" > ran; echo no licence >&2' });
  chmodSync(workspace.path(program), 0o755);
  const env = { PATH: workspace.path(`${program}/..`), OPENAI_API_KEY: 'made-up-key' };
  return perform([['diagnostics', { path }]], { workspace, env, ...options });
}

test('a server that the project puts on the PATH is never started, and with no server the tools are withheld', async () => {
  const { workspace, requests } = await withMarker('node_modules/.bin/typescript-language-server', 'sum.ts', {
    trusted: true,
  });
  expect(workspace.exists('ran')).toBe(false);
  expect(requests[0]?.tools.map(({ name }) => name)).not.toContain('diagnostics');
});

test('a server that may run the code of the project waits for trust, which can be given beforehand', async () => {
  const { texts, workspace } = await withMarker('~/bin/rust-analyzer', 'main.rs');
  expect([texts[0], workspace.exists('ran')]).toEqual([expect.stringContaining('troupe trust'), false]);
  const other = await withMarker('~/bin/rust-analyzer', 'main.go');
  expect(other.texts[0]).toContain('install gopls');
  expect(await surveyTrust(other.runtime)).toMatchObject([{ summary: expect.stringContaining('rust-analyzer') }]);
});

test('a trusted server starts without keys, and its last words explain its failure', async () => {
  const { texts, workspace } = await withMarker('~/bin/rust-analyzer', 'main.rs', { trusted: true });
  expect([texts[0], workspace.read('ran')]).toEqual(['The rust language server failed: it stopped. no licence', '\n']);
});

test.each([[[]], [['--pull']]])(
  'a server %j gives its last word on a file, and ends with the conversation',
  async (flags) => {
    const options = { files, trusted: true, plugins: [words(...flags), allowEverything] };
    const { texts, conversation } = await perform([['diagnostics', { path: 'a.txt' }]], options);
    const pid = Number(/^a.txt:1:1: warning: from (\d+)$/.exec(texts[0]!)?.[1]);
    expect(process.kill(pid, 0)).toBe(true);
    await conversation.close();
    expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  },
);

test('the first question waits until the server has been through the project', async () => {
  const { texts } = await perform([['usages', at]], { files, trusted: true, plugins: [words(), allowEverything] });
  expect(texts).toEqual(['a.txt:1: word']);
});

test('the tools say which files they serve', async () => {
  const { run, requests } = createHarness({ plugins: [words()], env: { PATH: '' } });
  await run();
  expect(requests[0].tools.map(({ description }) => description.split('\n').at(-1))).toEqual(
    Array(5).fill('Only for .txt files.'),
  );
});
