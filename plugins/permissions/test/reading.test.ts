import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { testAgent, type HarnessOptions } from '@troupejs/testing';
import { guarded } from './support.ts';

const files = {
  'a.txt': 'b\na\n',
  'src/b.txt': 'inner\n',
  '.env': 'HIDDEN=1\n',
  '../outside/far.txt': 'HIDDEN=2\n',
  '~/notes.txt': 'HIDDEN=3\n',
};
const lines = (text: string) => text.trim().split(/\n\s*/);

function project(options: Partial<HarnessOptions> = {}) {
  const harness = guarded({ files, ...options });
  const { workspace } = harness;
  const env = { PATH: process.env.PATH, HOME: workspace.home };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: workspace.cwd,
      env,
      stdio: 'pipe',
    });
  git('init', '-q');
  git('add', 'a.txt', 'src');
  git('commit', '-qm', 'First');
  /** Those of the commands that the gates would let through. Nothing is run. */
  const allowed = (commands: string[], permissions = {}) =>
    harness.runtime.inspect({ agent: options.agents?.[0] ?? testAgent('a'), permissions }, async (run) => {
      const tool = run.tools.find(({ name }) => name === 'shell')!;
      const passed: string[] = [];
      for (const command of commands) {
        const { decision } = await run.judge({ tool, input: { command }, effects: [{ type: 'execute', command }] });
        if (decision === 'allow') passed.push(command);
      }
      return passed;
    });
  return { workspace, git, allowed };
}

const READS = lines(String.raw`
  ls
  ls -la src 2>/dev/null
  pwd && echo "a; rm b" '$HOME'
  cat a.txt src/*.txt | wc -l
  head -1 a.txt; tail -n +2 a.txt
  cd src && cat b.txt
  (cd src; ls) || true
  git -C src status -z
  grep -rn --include=*.txt 'a$' . 2>&1 | sort -u -k 1 | uniq -c
  rg -n -g '*.txt' "/usr/bin" src
  find . -name '*.txt' -not -path './.git/*'
  sed -n '1,2p' a.txt
  git status --short && git branch -vv
  git --no-pager diff --stat HEAD -- src
  git log --oneline -3 --format=%s HEAD^ | head -1
  git show HEAD:a.txt
  git stash list
`);

const LOOK_ALIKES = lines(String.raw`
  git diff --output=out
  git diff --outp=out
  git diff --ext-diff
  git diff --no-index a.txt ../outside/far.txt
  git diff a.txt ../outside/far.txt
  git -c core.pager=x log
  git -C ../outside status
  git branch other
  git branch -D main
  git tag v1
  git stash
  git stash -- list
  git remote add x y
  find . -delete
  find . -name a.txt -exec rm a.txt +
  find . -fprint out
  find -L .
  find .. -name far.txt
  rg --pre ./x a
  rg -L HIDDEN
  rg -e HIDDEN ..
  grep -R HIDDEN .
  grep -f ../outside/far.txt a.txt
  tree -Lo 1 out
  sort -o out a.txt
  sort -uo out a.txt
  sort --compress-program=x a.txt
  uniq a.txt out
  uniq *.txt
  sed -i 1p a.txt
  sed -n '1w out' a.txt
  tail -f a.txt
  head a.txt -n ../outside/far.txt
  diff . ../outside
  cat a.txt > out
  cat a.txt >& out
  cat < a.txt
  cat <<< $HOME
  echo x {PATH}>/dev/null
  echo $HOME
  echo $(pwd)
  cat {a.txt,../outside/far.txt}
  cat $'\x2e\x2e/outside/far.txt'
  cat ~/notes.txt
  cat ../outside/*
  cat link/far.txt
  cat link/../outside/far.txt
  cat */far.txt
  cat far*
  cat pipe
  cat dashes/../dashes/*
  cd link && cat far.txt
  cd .. && ls
  cd && ls
  cd - && ls
  ls &
  PATH=. ls
  ./ls
  env ls
  ls; touch out
  while true; do ls; done
`);

test.each(['ask', 'read-only'])(
  'in %s, commands that only read go ahead and their look-alikes do not',
  async (mode) => {
    const { workspace, allowed } = project();
    workspace.write({ 'dashes/--output=x': '' });
    symlinkSync('../outside', workspace.path('link'));
    symlinkSync('../outside/far.txt', workspace.path('farther'));
    execFileSync('mkfifo', [workspace.path('pipe')]);
    expect(await allowed([...READS, ...LOOK_ALIKES], { mode })).toEqual(READS);
  },
);

test('a rule for one command is enough beside those that read, unless it can change what they mean', async () => {
  const allow = ['shell(npm test *)', 'shell(export *)', 'shell(cd *)', 'shell(git config *)'];
  const others = ['export GIT_EXTERNAL_DIFF=x; git diff', 'cd .. && ls outside', 'git config a.b c && git diff'];
  const piped = 'npm test 2>&1 | tail -5';
  expect(await project().allowed([piped, ...others], { allow })).toEqual([piped]);
});

test.each(['deny', 'ask'])('under a rule to %s reading a file, no command shows it unasked', async (decision) => {
  const { workspace, git, allowed } = project();
  const permissions = { [decision]: ['read(.env)'] };
  const harmless = ['ls -a', 'cat *.txt', 'grep -r inner src', 'git status', 'git log', 'git diff --stat'];
  const showing = [
    'cat .env',
    'cat .e*',
    'cat .EN?',
    'cat *',
    'grep -r H .',
    'rg -uu H',
    'grep -r --context 2 src',
    'git log -p',
    'git show',
  ];
  expect(await allowed([...harmless, ...showing, 'git diff'], permissions)).toEqual([...harmless, 'git diff']);

  git('add', '.env');
  git('commit', '-qm', 'Second');
  expect(
    await allowed(['git diff HEAD~1', 'git diff src --', 'git log -SHIDDEN', 'git blame .env'], permissions),
  ).toEqual([]);
  workspace.write({ '.env': 'HIDDEN=4\n' });
  expect(await allowed(['git diff', 'git diff --stat -p'], permissions)).toEqual([]);
});

test("the user's and the agent's rules for commands and for reading still hold", async () => {
  const commands = ['ls', 'cat a.txt', 'git status'];
  expect(await project().allowed(commands, { deny: ['shell(ls *)'], ask: ['shell(git *)'] })).toEqual(['cat a.txt']);
  expect(await project().allowed(commands, { deny: ['read'] })).toEqual([]);
  const rule = { decision: 'deny', tool: 'read', subject: { type: 'wildcard', pattern: '*.txt' }, text: 'own' };
  const agents = [testAgent('a', { permissions: [[rule]] })];
  expect(await project({ agents }).allowed(commands)).toEqual(['ls', 'git status']);
});

test.each([
  ['diff.external', 'x'],
  ['diff.a.textconv', 'x'],
  ['core.fsmonitor', 'x'],
  ['core.pager', 'x'],
  ['filter.a.clean', 'x'],
  ['gpg.program', 'x'],
  ['remote.origin.promisor', 'true'],
  ['include.path', '../settings'],
  ['core.worktree', '../../outside'],
])('git is no read in a repository that sets %s, in auto either', async (name, value) => {
  const { git, allowed } = project();
  git('config', name, value);
  for (const mode of ['ask', 'auto']) expect(await allowed(['ls', 'git status', 'git diff'], { mode })).toEqual(['ls']);
});

test("nor is it with a hook on the index, or with such a setting in a submodule's own repository", async () => {
  const hooked = project();
  hooked.git('config', 'core.hooksPath', 'hooks');
  expect(await hooked.allowed(['git status'])).toEqual(['git status']);
  hooked.workspace.write({ 'hooks/post-index-change': '' });
  expect(await hooked.allowed(['git status'])).toEqual([]);

  const { git, allowed } = project();
  git('init', '-q', 'inner');
  git('-C', 'inner', 'commit', '-qm', 'Inner', '--allow-empty');
  git('add', 'inner');
  expect(await allowed(['git status'])).toEqual(['git status']);
  git('-C', 'inner', 'config', 'core.fsmonitor', 'x');
  expect(await allowed(['git status', 'cd inner && git log', 'git -C inner log'])).toEqual([]);
});

test('a program that the project puts on the PATH is not the one that only reads', async () => {
  const { workspace, allowed } = project({ env: { PATH: `bin:${process.env.PATH}` } });
  workspace.write({ 'bin/ls': '' });
  chmodSync(workspace.path('bin/ls'), 0o755);
  expect(await allowed(['ls', 'cat a.txt'])).toEqual(['cat a.txt']);
});
