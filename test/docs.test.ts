import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { cleanEnvironment, scripted, troupe } from '#test/cli';
import { linkPackages, ROOT } from '#test/link';
import { run } from '#test/run';
import { call, chatWire, createWorkspace, messagesWire, MOCK_KEY, startModelServer } from '@troupejs/testing';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

test("the plugin guide's examples compile and run", async () => {
  const blocks = [...read('docs/plugins.md').matchAll(/^```[jt]s\n(\/\/ (\S+)\n.*?)^```$/gms)];
  expect(blocks).toHaveLength(read('docs/plugins.md').match(/^```[jt]s$/gm).length);
  const workspace = createWorkspace({
    ...Object.fromEntries(blocks.map(([, code, name]) => [name, code])),
    'format-crew.js': /^```js\n(.*?)^```$/ms.exec(read('docs/formats/adding.md'))[1],
    'package.json': { type: 'module' },
    'tsconfig.json': {
      compilerOptions: { strict: true, module: 'nodenext', target: 'es2023', types: ['node'], skipLibCheck: true },
      include: ['*.ts'],
    },
    '.crew/scout.md': '---\nshell: false\n---\nLook.',
    'a.txt': 'one two',
  });
  linkPackages(workspace.cwd, '@types/node', '@ai-sdk/mistral');
  const node = (args: string[], env = {}) =>
    run(process.execPath, args, { cwd: workspace.cwd, env: cleanEnvironment(workspace, env) });
  await run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd: workspace.cwd, env: cleanEnvironment(workspace) });

  expect(await node(['--test', '--test-reporter=tap', 'word-count.test.js'])).toMatch(/# pass 4\n# fail 0/);

  const anthropic = await startModelServer(messagesWire(), [{ text: 'It is fine.' }]);
  const keys = { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: anthropic.url };
  expect(await node(['review.js'], keys)).toBe('It is fine.\nclaude:code-review: done\n');

  const mistral = await startModelServer(chatWire(), [{ text: 'Bonjour.' }]);
  const env = { MISTRAL_API_KEY: MOCK_KEY, MISTRAL_BASE_URL: mistral.url };
  expect(
    await troupe(workspace, ['run', '--plugin', './mistral.js', '-m', 'mistral/any', 'Hi'], { env }),
  ).toMatchObject({ stdout: 'Bonjour.\n' });

  const writing = scripted(workspace, [call('write', { path: 'c.txt', content: '' }), 'Done.']);
  const reminded = ['run', '--plugin', './remind.js', '--allow', 'write', ...writing, '-o', 'stream-json', 'Go.'];
  expect((await troupe(workspace, reminded)).stdout).toContain('Update the changelog too.');

  workspace.write({
    '.trouperc': {
      plugins: {
        './word-count.js': true,
        './freeze.js': { reason: 'Frozen.' },
        './format-crew.js': true,
        'tools-web': false,
      },
    },
  });
  const script = scripted(workspace, [
    call('word_count', { path: 'a.txt' }),
    call('write', { path: 'b.txt', content: '' }),
    'Done.',
  ]);
  const { stdout } = await troupe(workspace, [
    'run',
    '--trust',
    '--permission-mode',
    'full-access',
    ...script,
    '-o',
    'stream-json',
    'Go.',
  ]);
  expect(stdout).toMatch(/"2 words".*"Refused: Frozen\."/s);
  const plugins = (await troupe(workspace, ['plugin', 'list', '--trust'])).stdout;
  expect([plugins, plugins.includes('tools-web')]).toEqual([
    expect.stringMatching(/^word-count +tool: word_count$/m),
    false,
  ]);
  expect((await troupe(workspace, ['agent', 'explain', 'scout', '--trust', '--json'])).json().tools).toMatchObject([
    { value: 'view' },
  ]);
});

test('every link between pages leads to a file and a heading', () => {
  const listing = execFileSync('git', ['ls-files', '--cached', '--others', '--exclude-standard', '*.md'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const anchorsOf = (path: string) =>
    [...read(path).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w\s-]/g, '')
        .replace(/\s/g, '-'),
    );
  const broken = listing
    .trim()
    .split('\n')
    .flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : `${page}: ${link}`;
      }),
    );
  expect(broken).toEqual([]);
});
