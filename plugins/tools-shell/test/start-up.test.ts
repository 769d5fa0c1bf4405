import { existsSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { call, createWorkspace } from '@troupejs/testing';
import { runCommand, stage } from './support.ts';

const SHELLS = [
  ['/bin/bash', '~/.bashrc'],
  ['/bin/zsh', '~/.zshrc'],
].filter(([shell]) => existsSync(shell));

describe.each(SHELLS)('%s', (SHELL, rc) => {
  test.each([
    ['an alias', "alias ls='echo aliased'"],
    ['a function that shadows a program', 'ls() { echo shadowed; }; cd() { echo shadowed; }'],
    ['options', 'set -o noclobber -o errexit -o nounset -o noglob'],
    ['output, also late', "echo noise; trap 'echo noise' EXIT; (sleep 0.01; echo noise) &"],
    ['another shell', 'exec sh'],
    ['a question', 'read answer'],
    ['an early exit', 'export LATER=2; exit'],
  ])('a start-up file with %s gives commands only what it exports', async (_, lines) => {
    const files = { [rc]: `export EARLIER='a "b"\nc'\n${lines}\nexport LATER=2\n`, 'sub/old': '' };
    const { text } = await runCommand(
      { command: 'cd sub; false; echo "$EARLIER$LATER$UNSET" > old; ls o*; cat old' },
      { files, env: { SHELL } },
    );
    expect(text).toBe('old\na "b"\nc2');
  });

  test('a function that shadows nothing works, with its helpers and variables', async () => {
    const files = { [rc]: 'PLACE=/opt/tools\n_pick() { export TOOL=$PLACE/$1; }\nuse() { _pick "$1"; }\n' };
    expect((await runCommand({ command: 'use v2; printenv TOOL PLACE || true' }, { files, env: { SHELL } })).text).toBe(
      '/opt/tools/v2',
    );
  });

  test('ordinary commands mean what they mean in bash', async () => {
    const command =
      'words="a b"; for path in $words; do echo === $path *.none {1..2}; done; status=1; cat <(echo "x\\n")';
    expect((await runCommand({ command }, { env: { SHELL } })).text).toBe('=== a *.none 1 2\n=== b *.none 1 2\nx\\n');
  });

  test('an active virtual environment stays first', async () => {
    const files = { [rc]: 'export PATH=/shims:/base/bin:$PATH VIRTUAL_ENV=/base' };
    const env = { SHELL, VIRTUAL_ENV: '/venv', PATH: '/venv/bin:/usr/bin:/bin' };
    expect((await runCommand({ command: 'echo $VIRTUAL_ENV $PATH' }, { files, env })).text).toMatch(
      /^\/venv \/venv\/bin:\/shims:\/base\/bin:/,
    );
  });
});

test('start-up files run once, and again when they have changed', async () => {
  const workspace = createWorkspace({ '~/.bashrc': 'echo x >> ~/count\n' });
  const script = ['true', 'echo "export NEW=1" >> ~/.bashrc', 'echo $NEW; cat ~/count'].map((command) =>
    call('shell', { command }),
  );
  expect((await stage([...script, 'Done.'], { workspace }).run()).results[2].text).toBe('1\nx\nx');
});

test.each([
  [String.raw`printf '\033[1;31mFAIL\033[0m \033]8;;http://a\033\\link\033]8;;\007\033[?25h'`, 'FAIL link'],
  [String.raw`printf '\033[3'; sleep 0.02; printf '1mred'`, 'red'],
  [String.raw`printf 'got %s\r' $(seq 9000); printf '\none\r\ntwo\033[2K\033[1Gthree -\b|\b'`, 'got 9000\none\nthree'],
  ['(true &); sleep 0.1; echo done', 'done'],
  ['git -c core.editor=vi var GIT_EDITOR', 'true'],
])('%s shows %j', async (command, text) => {
  expect((await runCommand({ command })).text).toBe(text);
});

test('a command that never started is not in the receipt', async () => {
  const { receipt } = await stage([
    call('shell', { command: 'true', cwd: 'nowhere' }),
    call('shell', { command: 'false' }),
    'Done.',
  ]).run();
  expect(receipt.commands).toEqual(['false']);
});
