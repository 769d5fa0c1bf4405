import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { onLinux } from '#test/platform';
import { call, createWorkspace } from '@troupejs/testing';
import { commitAll, git } from '#test/git';
import { commands, shell, stage } from './support.ts';

const sh = ({ cwd }, line) => execFileSync('sh', ['-ec', line], { cwd });

async function expectRoundTrip({ run, state, session }) {
  const before = state();
  const { receipt } = await run();
  const after = state();
  expect(after).not.toEqual(before);
  expect([(await session('undo')).code, state()]).toEqual([0, before]);
  expect([(await session('redo')).code, state()]).toEqual([0, after]);
  return receipt;
}

test('links, modes, empty folders and changes of type come back', async () => {
  const scene = stage({
    files: { file: 'x', 'folder/inner': 'y', secret: 'z', 'locked/in': '', ['n'.repeat(255)]: '' },
    script: commands(
      'rm -r file folder link empty nn*; mkdir -p file/deep new/empty; ln -s /nowhere folder; echo text > link; chmod 4755 secret; chmod 700 locked; rm -r locked',
    ),
  });
  sh(scene.workspace, 'ln -s file link; mkdir -m 710 empty; chmod 600 secret; chmod 555 locked');
  await expectRoundTrip(scene);
});

onLinux('any name comes back, and is shown as text', async () => {
  const names = ['-rf', 'a\nb', 'é 😀', '\x1b[31m', '...', '*', 'back\\slash', '__proto__', '\ufffd', '💀'];
  const scene = stage({
    files: { '.gitignore': 'other\n', ...Object.fromEntries(names.map((name) => [`in/${name}`, name])) },
    script: commands('rm -r in'),
  });
  sh(scene.workspace, `cd in; mkdir "$(printf 'caf\\351')"; echo x > "$(printf 'caf\\351/\\377')"`);
  expect((await expectRoundTrip(scene)).filesChanged).toHaveLength(names.length + 1);
  const { stdout } = await scene.session('diff');
  expect(stdout).toContain('--- "a/in/a\\nb"');
  expect(stdout).not.toContain('\x1b');
});

test("git's attributes and filters change no byte, and the repository is not touched", async () => {
  const workspace = createWorkspace({
    '.gitattributes': '* text eol=lf ident filter=loud\n',
    'a.txt': '$Id: 1$\r\nb\n',
  });
  git(workspace, 'init', '--quiet');
  git(workspace, '-c', 'core.safecrlf=false', 'add', '.');
  git(workspace, 'config', 'filter.loud.clean', 'touch ../filtered; tr a-z A-Z');
  await expectRoundTrip(stage({ workspace, script: commands('printf "c\\r\\n" > a.txt') }));
  expect(workspace.exists('../filtered')).toBe(false);
});

test('a rewrite that keeps the size and the time is seen', async () => {
  const script = commands('echo 1 > f; touch -t 202001010000 f', 'echo 2 > f; touch -t 202001010000 f');
  const scene = stage({ script });
  await scene.run();
  await expectRoundTrip(scene);
});

test('the files of nested repositories and submodules are covered, by their own rules', async () => {
  const workspace = commitAll(createWorkspace({ '.gitignore': '*.log\n' }));
  workspace.write({ 'nested/a.log': 'a', 'module/.git': 'gitdir: ../.git/modules/module\n', 'module/b': 'b' });
  git(workspace, 'init', '--quiet', 'nested');
  const receipt = await expectRoundTrip(stage({ workspace, script: commands('rm nested/a.log module/b') }));
  expect(receipt.filesChanged).toEqual(['module/b', 'nested/a.log']);
});

test('ignore files hold as they do for git, also from a folder below the root', async () => {
  const paths = [
    'x.log',
    'kept.log',
    'forced.log',
    'build/a',
    'in/build/a',
    'in/top',
    'in/deep/top',
    'in/deep/tmp',
    'local',
  ];
  const workspace = createWorkspace({
    '.gitignore': '\ufeff*.log\r\nbuild/\r\n',
    '[app]/.gitignore': '!kept.log\n',
    '[app]/in/.gitignore': '!build/\n/top\ntmp\n',
    ...Object.fromEntries(paths.map((path) => [`[app]/${path}`, ''])),
  });
  git(workspace, 'init', '--quiet');
  workspace.write({ '.git/info/exclude': 'local\n' });
  git(workspace, '--literal-pathspecs', 'add', '--force', '[app]/forced.log');
  const seen = git(workspace, '-C', '[app]', 'ls-files', '-co', '--exclude-standard').split('\n');
  const script = commands(paths.map((path) => `echo x > ${path}`).join(';'));
  const { receipt } = await stage({ workspace, cwd: '[app]', script }).run();
  expect(receipt.filesChanged.toSorted()).toEqual(paths.filter((path) => seen.includes(path)).toSorted());
  expect(receipt.filesChanged).toHaveLength(4);
});

test('what is not covered is named and left, and the message before is not taken back in its place', async () => {
  const { run, session, state, workspace } = stage({
    files: { '.gitignore': '.env\n', '.env': 'old', big: 'x'.repeat(2 ** 20 + 1) },
    settings: { maxFileMegabytes: 1 },
    script: [
      ...commands('touch first'),
      call('read', { path: '.env' }),
      call('write', { path: '.env', content: 'new' }),
      call('write', { path: '../elsewhere', content: '' }),
      ...commands('echo >> big; mkfifo pipe'),
    ],
  });
  await run();
  expect((await run()).receipt.filesChanged).toContain('big');
  const after = state();
  const { code, stdout } = await session('undo');
  expect([code, state()]).toEqual([0, after]);
  for (const gap of [
    '.env (it is ignored',
    'big (it is too large',
    `${workspace.root}/elsewhere (it is outside`,
    'pipe (',
  ]) {
    expect(stdout).toContain(`Not covered: ${gap}`);
  }
});

test('a file that only stopped being ignored is not deleted', async () => {
  const files = { '.gitignore': '.env\ndata/\n', '.env': 'key', 'data/rows': '1' };
  await expectRoundTrip(stage({ files, script: commands('rm .gitignore') }));
});

test('changes to other lines are merged, in any encoding, and the rest is left alone and named', async () => {
  const lines = (first, last) => Buffer.from(`${first}\r\n\xe9\r\n\r\n${last}`, 'latin1');
  const { run, session, workspace, state } = stage({
    files: { far: lines('one', 'end'), near: 'one\n', binary: 'a\0\n\n\nb', deleted: 'one\n', old: 'renamed\n' },
    script: commands("perl -pi -e 's/^(one|a)/two/' far near binary deleted; mv old new"),
  });
  await run();
  workspace.write({ far: lines('two', 'mine'), near: 'two\nmine\n', binary: 'two\0\n\n\nmine', old: 'mine' });
  rmSync(workspace.path('deleted'));
  const mine = state();
  const { code, stdout } = await session('undo');
  expect([code, state()]).toEqual([1, { ...mine, far: mine.far.replace('two', 'one') }]);
  expect(stdout.match(/(?<=Left alone: )\S+/g).toSorted()).toEqual(['binary', 'deleted', 'near', 'new', 'old']);
  expect([(await session('redo')).code, state()]).toEqual([0, mine]);
});

test("a folder that the agent made stays for the user's file, and nothing is written through a link", async () => {
  const { run, session, workspace } = stage({
    files: { 'd/f': '', '../out/x': '' },
    script: commands('rm d/f; mkdir n; touch n/a'),
  });
  await run();
  workspace.write({ 'n/mine': '' });
  rmSync(workspace.path('d'), { recursive: true });
  symlinkSync('../out', workspace.path('d'));
  expect(await session('undo')).toMatchObject({ code: 1, stdout: expect.stringContaining('Left alone: d/f') });
  expect(['n/a', 'n/mine', '../out/f'].map((path) => workspace.exists(path))).toEqual([false, true, false]);
});

test('the diff is a patch of what the agent changed and has not been undone', async () => {
  const { run, session, workspace, state } = stage({
    files: { a: '1\r\n2\r\n', gone: 'x', tool: '', mine: '' },
    script: [
      shell('printf "3\\r\\n" >> a; rm gone'),
      ...commands('echo n > "new file"; chmod +x tool; ln -s a l', 'touch undone'),
    ],
  });
  const before = state();
  await run({ onEvent: ({ type }) => type === 'usage' && appendFileSync(workspace.path('mine'), 'x') });
  await run();
  await session('undo');
  const { mine } = state();
  execFileSync('git', ['apply', '--reverse', '--quiet'], {
    cwd: workspace.cwd,
    input: (await session('diff')).stdout,
    stdio: 'pipe',
  });
  expect(state()).toEqual({ ...before, mine });
});
