import { expect, test } from '@jest/globals';
import masking from '@troupejs/masking';
import { allowEverything, call, createHarness } from '@troupejs/testing';
import files from '@troupejs/tools-files';
import shell from '@troupejs/tools-shell';

const KEY = 'made-up-key-0123456789';
const CONTENT = `KEY=${KEY}\nPORT=1\n`;
const sh = (command) => call('shell', { command });

async function after(...calls) {
  const plugins = [masking, files, shell, allowEverything];
  const options = {
    plugins,
    files: { 'app/.env': CONTENT },
    env: { OPENAI_API_KEY: KEY },
    script: [...calls, 'Done.'],
  };
  const { run, workspace } = createHarness(options);
  return { last: (await run()).results.at(-1), workspace };
}

test.each(["printf 'KEY=[secret]\\nPORT=2\\n' > app/.env", "cd app && cat > .env <<'END'\nKEY=[secret]\nEND"])(
  '%j does not run',
  async (command) => {
    const { last, workspace } = await after(sh(command));
    expect([last.text, workspace.read('app/.env')]).toEqual([expect.stringContaining('did not run'), CONTENT]);
  },
);

test.each([
  ['read', call('read', { path: 'app/.env' })],
  ['searched', call('grep', { pattern: 'KEY' })],
  ['printed', sh('cat app/.env')],
])('a file that was %s is put back when the mask reaches it by a detour', async (_, look) => {
  const { last, workspace } = await after(
    look,
    call('write', { path: 'new', content: 'KEY=[secret]\n' }),
    sh('mv new app/.env'),
  );
  expect([last.isError, last.text, workspace.read('app/.env')]).toEqual([
    true,
    expect.stringContaining('back as it was'),
    CONTENT,
  ]);
});

test('other changes to such a file stand, and so does the same word in another file', async () => {
  const { workspace } = await after(sh('cat app/.env'), sh('echo DEBUG=1 >> app/.env'), sh("echo '[secret]' > a.ini"));
  expect([workspace.read('app/.env'), workspace.read('a.ini')]).toEqual([`${CONTENT}DEBUG=1\n`, '[secret]\n']);
});
