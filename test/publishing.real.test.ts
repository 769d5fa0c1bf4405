import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { publint } from 'publint';
import { commitAll } from '#test/git';
import { packageFolders, ROOT } from '#test/link';
import { run } from '#test/run';
import { call, createWorkspace, messagesWire, MOCK_KEY, startModelServer } from '@troupejs/testing';

jest.setTimeout(600_000);

const manifestOf = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const PUBLIC = packageFolders().filter(({ folder }) => !manifestOf(folder).private);
const stage = realpathSync(mkdtempSync(join(tmpdir(), 'troupe-publishing-')));
// Other people's packages come from wherever this machine gets them. Nothing else of its settings is passed on.
const env = {
  PATH: process.env.PATH,
  HOME: stage,
  TMPDIR: stage,
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
  npm_config_registry: execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim(),
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  npm_config_yes: 'true',
};
const within =
  (cwd: string, more = {}) =>
  (program: string, ...args: string[]) =>
    run(program, args, { cwd, env: { ...env, ...more } });
const tarballOf = (name: string) =>
  join(stage, 'packs', `troupejs-${name}-${manifestOf(join(ROOT, 'packages/core')).version}.tgz`);
const pnpm = join(ROOT, 'node_modules/.bin/pnpm');

afterAll(() => rmSync(stage, { recursive: true, force: true }));

describe('packed', () => {
  beforeAll(() =>
    within(ROOT)(pnpm, '--recursive', '--filter', '@troupejs/*', 'pack', '--pack-destination', join(stage, 'packs')),
  );

  test.each(PUBLIC)('$name is a sound package', async ({ name, folder }) => {
    const bytes = new Uint8Array(readFileSync(tarballOf(name)));
    expect((await publint({ pack: { tarball: bytes.buffer }, level: 'warning' })).messages).toEqual([]);
    const contents = createPackageFromTarballData(bytes);
    expect(contents.listFiles().map((path) => path.split('/').at(-1))).toEqual(
      expect.arrayContaining(['README.md', 'LICENSE']),
    );
    if (name === 'cli' || name === 'create-plugin') return;
    expect(Object.keys(manifestOf(folder).peerDependencies ?? {})).toEqual(name === 'core' ? [] : ['@troupejs/core']);
    // The packages are ESM only, so how `require` and Node 10 would resolve them is beside the point.
    const { problems } = await checkPackage(contents);
    expect(problems.filter(({ resolutionKind }) => !['node10', 'node16-cjs'].includes(resolutionKind))).toEqual([]);
  });
});

describe('published', () => {
  let registry;
  beforeAll(async () => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const address = `127.0.0.1:${probe.address().port}`;
    await once(probe.close(), 'close');
    const config = {
      storage: './storage',
      max_body_size: '50mb',
      packages: { '**': { access: '$all', publish: '$all' } },
      log: { type: 'stdout', level: 'fatal' },
    };
    writeFileSync(join(stage, 'verdaccio.yaml'), JSON.stringify(config));
    writeFileSync(join(stage, '.npmrc'), `@troupejs:registry=http://${address}/\n//${address}/:_authToken=made-up\n`);
    registry = fork(join(ROOT, 'node_modules/verdaccio/bin/verdaccio'), ['-c', 'verdaccio.yaml', '-l', address], {
      cwd: stage,
      env,
      execArgv: [],
    });
    await once(registry, 'message');
    await within(ROOT)(pnpm, '--recursive', 'publish', '--no-git-checks', '--registry', `http://${address}/`);
  });
  afterAll(() => registry?.kill());

  test('the CLI works alone', async () => {
    expect(await within(createWorkspace().cwd)('npx', '@troupejs/cli', 'demo')).toMatch(
      /^The replies are scripted.*1 refused/s,
    );
  });

  test('the runner with one format and one provider runs a profile, installs no other, and names what is missing', async () => {
    const { url, requests } = await startModelServer(messagesWire(), [{ text: 'Reviewed.' }]);
    const { cwd } = createWorkspace({
      '.fx/agents/reviewer/profile.json': { description: 'Reviews.', tools: ['read_file'] },
      '.claude/agents/a.md': '',
    });
    const chosen = ['runner', 'format-fx', 'provider-anthropic'].flatMap((name) => ['-p', `@troupejs/${name}`]);
    const npx = (...args: string[]) =>
      within(cwd, { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: url })('npx', ...chosen, ...args);
    expect(await npx('troupe', 'run', '--profile', 'reviewer', 'Review.')).toBe('Reviewed.\n');
    expect(requests[0].body.tools.map(({ name }) => name)).toEqual(['read_file']);
    expect(await npx('troupe', 'agent', 'check')).toContain('Add @troupejs/format-claude');
    const installed = readdirSync(join((await npx('-c', 'command -v troupe')).trim(), '../../@troupejs'));
    expect(installed.filter((name) => /^(format|provider|mcp)/.test(name))).toEqual([
      'format-fx',
      'provider-anthropic',
      'provider-script',
    ]);
  });

  test('a choice of plugins takes less room than the CLI, starts from its bundles, and works as a library', async () => {
    const installing = async (...names: string[]) => {
      const workspace = createWorkspace({ 'package.json': { type: 'module' } });
      await within(workspace.cwd)('npm', 'install', ...names.map((name) => `@troupejs/${name}`));
      return { workspace, kilobytes: Number.parseInt(await within(workspace.cwd)('du', '-sk', 'node_modules'), 10) };
    };
    const whole = await installing('cli');
    const { workspace, kilobytes } = await installing('runner', 'format-claude', 'provider-anthropic');
    expect(kilobytes).toBeLessThan(whole.kilobytes * 0.9);

    const turns = [{ calls: [{ name: 'Grep', input: { pattern: 'needle' } }] }, { text: 'Found.' }];
    const { url, requests } = await startModelServer(messagesWire(), [...turns, ...turns]);
    workspace.write({
      'a.txt': 'needle',
      '.claude/agents/finder.md': '---\nname: finder\ndescription: Finds.\ntools: Grep\n---\nFind.',
      'program.js': `
        import claude from '@troupejs/format-claude';
        import anthropic from '@troupejs/provider-anthropic';
        import { createTroupe } from '@troupejs/runner';
        const troupe = await createTroupe({ plugins: [claude, anthropic] });
        console.log((await troupe.open().send({ agent: 'finder', prompt: 'Go.' })).text);
        await troupe.close();`,
    });
    const there = within(workspace.cwd, { HOME: workspace.home, ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: url });
    expect(await there('node_modules/.bin/troupe', 'run', '--agent', 'finder', 'Go.')).toBe('Found.\n');
    expect(await there('node', 'program.js')).toBe('Found.\n');
    expect([1, 3].map((turn) => JSON.stringify(requests[turn].body.messages).includes('a.txt'))).toEqual([true, true]);
    const { main } = manifestOf(workspace.path('node_modules/@troupejs/format-claude/bundle'));
    const compiled = readdirSync(workspace.path('~/.local/state/troupe/compiled'), { recursive: true });
    expect(compiled.join()).toContain(main.replace('.js', ''));
  });

  test.each(['tool', 'format', 'provider'])('a scaffolded %s passes its test and loads', async (kind) => {
    const workspace = createWorkspace();
    await within(workspace.cwd)('npm', 'create', '@troupejs/plugin', 'mine', '--', '--kind', kind);
    await within(workspace.path('mine'))('npm', 'install');
    await within(workspace.path('mine'))('npm', 'test');
    const { plugins } = JSON.parse(
      await within(workspace.cwd)('npx', '@troupejs/cli', 'plugin', 'list', '--json', '--plugin', './mine'),
    );
    expect(plugins.at(-1).adds).toHaveProperty(kind === 'format' ? 'loader' : kind);
  });

  test('a scaffolded tool and one in plain JavaScript work in a run', async () => {
    const plain = `export default { name: 'plain', apiVersion: 1, setup: (host) => host.add(host.slots.tool, () => ({ name: 'greet', description: 'Greets.', parameters: { type: 'object' }, can: [], run: () => 'Hello.' })) };`;
    const workspace = createWorkspace({
      'plain.mjs': plain,
      'a.txt': 'one two',
      'script.json': [call('greet'), call('my_tool', { path: 'a.txt' }), 'Done.'],
    });
    await within(workspace.cwd)('npm', 'create', '@troupejs/plugin', 'my-tool', '--', '--kind', 'tool');
    await within(workspace.path('my-tool'))('npm', 'install');
    await within(workspace.path('my-tool'))('npm', 'test');
    const flags = ['--plugin', './my-tool', '--plugin', './plain.mjs', '-m', 'script/script.json', '-o', 'stream-json'];
    const events = (await within(workspace.cwd)('npx', '@troupejs/cli', 'run', ...flags, 'Go.'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events.filter(({ type }) => type === 'tool-end').map(({ result }) => result)).toEqual([
      { content: [{ type: 'text', text: 'Hello.' }] },
      { content: [{ type: 'text', text: expect.stringContaining('2') }] },
    ]);
  });
});

describe('the repository itself', () => {
  async function expectToRunAnAgent(...source: string[]) {
    const workspace = createWorkspace({
      '.claude/agents/finder.md': '---\nname: finder\ndescription: Finds.\ntools: Grep\n---\nFind.',
      'a.txt': 'needle',
      '../script.json': [call('Grep', { pattern: 'needle' }), 'Found.'],
    });
    mkdirSync(workspace.path('../prefix'));
    await within(workspace.root)('npm', 'install', '--global', '--prefix', workspace.path('../prefix'), ...source);
    const troupe = (...args: string[]) => within(workspace.cwd)(workspace.path('../prefix/bin/troupe'), ...args);
    expect(await troupe('run', '--agent', 'finder', '-m', 'script/../script.json', '-o', 'stream-json', 'Go.')).toMatch(
      /a\.txt.*"status":"done"/s,
    );
    expect(await troupe('demo')).toContain('1 refused');
  }

  test('depends on what the bundle leaves out', () => {
    expect(manifestOf(ROOT).dependencies).toEqual(manifestOf(join(ROOT, 'packages/cli')).dependencies);
  });

  test('installs from its tarball', async () => {
    const tarball = await within(ROOT)('npm', 'pack', '--ignore-scripts', '--pack-destination', stage);
    await expectToRunAnAgent(join(stage, tarball.trim().split('\n').at(-1)));
  });

  test('installs from its git URL, and names the flag that npm needs for that', async () => {
    const clone = createWorkspace();
    const files = await within(ROOT)('git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
    for (const file of files.split('\0').filter(Boolean)) cpSync(join(ROOT, file), clone.path(file));
    const address = `git+file://${commitAll(clone).cwd}`;
    await expect(expectToRunAnAgent(address)).rejects.toThrow('Run the same command again with --install-links.');
    await expectToRunAnAgent('--install-links', address);
  });
});
