import { expect, test } from '@jest/globals';
import { call } from '@troupejs/testing';
import { stage } from './support.ts';

test.each([
  ['/bin/bash', '~/.bashrc', 'until read answer; do sleep 0.2; done'],
  ['/bin/zsh', '~/.zshrc', 'sleep 600'],
])('a start-up file of %s that never ends costs one wait, with a warning', async (SHELL, rc, lines) => {
  const echo = call('shell', { command: 'echo $EARLY', timeout_ms: 2000 });
  const { results, notices } = await stage([echo, echo, 'Done.'], {
    files: { [rc]: `export EARLY=1\n${lines}\n` },
    env: { SHELL },
  }).run();
  expect([results.map(({ text }) => text), notices]).toEqual([
    ['1', '1'],
    [expect.stringContaining('did not finish within 6 s')],
  ]);
});
