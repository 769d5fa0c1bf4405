import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { call, createWorkspace } from '@troupejs/testing';
import { cleanEnvironment, scripted, troupe } from '#test/cli';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const { version } = JSON.parse(readFileSync(join(ROOT, 'packages/core/package.json'), 'utf8'));

function create(workspace, ...args) {
  const bin = join(ROOT, 'packages/create-plugin/dist/bin.js');
  const options = { cwd: workspace.cwd, env: cleanEnvironment(workspace), encoding: 'utf8' } as const;
  return spawnSync(process.execPath, [bin, ...args], options);
}

/** Links just what the manifest declares, in place of `npm install`, and runs its test script. */
function installAndTest(workspace, folder) {
  const manifest = JSON.parse(workspace.read(`${folder}/package.json`));
  const { dependencies, peerDependencies, devDependencies } = manifest;
  for (const name of Object.keys({ ...dependencies, ...peerDependencies, ...devDependencies })) {
    const link = workspace.path(`${folder}/node_modules/${name}`);
    const holder = name in dependencies ? 'plugins/provider-compatible/node_modules' : 'node_modules';
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, name.startsWith('@troupejs/') ? `packages/${name.slice(10)}` : `${holder}/${name}`), link);
  }
  const env = cleanEnvironment(workspace, {
    PATH: [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  });
  return spawnSync(manifest.scripts.test, { shell: true, cwd: workspace.path(folder), env, encoding: 'utf8' });
}

function expectPassingPlugin(kind, name) {
  const workspace = createWorkspace();
  const { status, stdout } = create(workspace, name, '--kind', kind);
  expect([status, stdout]).toEqual([0, expect.stringContaining(`troupe run --plugin ./${name} `)]);
  const tested = installAndTest(workspace, name);
  expect(tested.stdout).toMatch(/pass [1-9]\d*\n.*fail 0\n/);
  expect(tested.status).toBe(0);
  return workspace;
}

test('a new tool passes its tests and works in a run', async () => {
  const workspace = expectPassingPlugin('tool', 'my-tool');
  const script = scripted(workspace, [call('my_tool', { path: 'my-tool/.gitignore' }), 'Done.']);
  const { stdout } = await troupe(workspace, [
    'run',
    '--plugin',
    './my-tool',
    ...script,
    '--output',
    'stream-json',
    'Go',
  ]);
  expect(stdout).toContain('Words in my-tool/.gitignore: 2');
});

test('a new format passes its tests and runs its example', async () => {
  const workspace = expectPassingPlugin('format', 'troupe-format-crew');
  workspace.write({ '.crew/agents/reader.md': workspace.read('troupe-format-crew/example/reader.md') });
  const script = scripted(workspace, [call('view', { file: '.crew/agents/reader.md' }), 'Done.']);
  const flags = ['--plugin', './troupe-format-crew', '--agent', 'crew:reader', '--output', 'stream-json'];
  expect((await troupe(workspace, ['run', ...flags, ...script, 'Go'])).stdout).toContain('tools: view, search');
});

test('a new provider passes its tests and asks for its key', async () => {
  const workspace = expectPassingPlugin('provider', 'my-cloud');
  const { stderr } = await troupe(workspace, ['run', '--plugin', './my-cloud', '--model', 'my-cloud/any', 'Go']);
  expect(stderr).toContain('MY_CLOUD_API_KEY');
});

test("keeps a scope for the package alone, and takes the core as a peer at Troupe's version", () => {
  const workspace = createWorkspace();
  create(workspace, '@acme/count', '--kind', 'tool');
  expect(JSON.parse(workspace.read('count/package.json'))).toMatchObject({
    name: '@acme/count',
    peerDependencies: { '@troupejs/core': `^${version}` },
  });
});

test.each([
  [['taken', '--kind', 'tool'], /taken already exists/],
  [["x'; $(id)", '--kind', 'tool'], /cannot name a plugin/],
  [['../out', '--kind', 'tool'], /cannot name a plugin/],
  [['mine', '--kind', 'gate'], /format, tool, provider/],
  [['mine'], /--kind is missing/],
  [[], /NAME is missing/],
])('writes nothing for %j', (args, message) => {
  const workspace = createWorkspace({ 'taken/package.json': 'Mine.' });
  expect(create(workspace, ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(readdirSync(workspace.cwd, { recursive: true })).toHaveLength(2);
  expect(workspace.read('taken/package.json')).toBe('Mine.');
});
