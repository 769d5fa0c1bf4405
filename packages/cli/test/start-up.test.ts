import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { CLI, scripted, troupe } from '#test/cli';
import { createWorkspace, messagesWire, MOCK_KEY, startModelServer } from '@troupejs/testing';

const STORE = '~/.local/state/troupe/compiled';
const PROBE =
  "process.on('exit', () => require('fs').writeFileSync(__dirname + '/node.txt', process.moduleLoadList.join('\\n')));";
const SLOW_PARTS_OF_NODE = /^NativeModule (internal\/deps\/undici\/undici|https?|tls|zlib|worker_threads|readline)$/gm;

function compiledFiles(workspace) {
  const [build] = readdirSync(workspace.path(STORE));
  return readdirSync(workspace.path(`${STORE}/${build}`)).map((name) => workspace.path(`${STORE}/${build}/${name}`));
}

/** Every chunk that ran is in the code cache, and the build lists the modules of each. */
async function loadedBy(args, env = {}) {
  const workspace = createWorkspace({ '../probe.cjs': PROBE });
  const { code } = await troupe(workspace, args, {
    env: { ...env, NODE_OPTIONS: `--require ${workspace.path('../probe.cjs')}` },
  });
  expect(code).toBe(0);
  const modulesOf = JSON.parse(readFileSync(join(CLI, '../../dist/chunks.json'), 'utf8'));
  const chunks = compiledFiles(workspace).map((path) => `${basename(path)}.js`);
  const found = (text, pattern) => [...new Set<string>([...text.matchAll(pattern)].map(([, name]) => name))].sort();
  return {
    libraries: found(chunks.flatMap((name) => modulesOf[name]).join('\n'), /^.*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm),
    node: found(workspace.read('../node.txt'), SLOW_PARTS_OF_NODE),
    kilobytes: chunks.reduce((sum, name) => sum + statSync(join(CLI, '..', name)).size, 0) / 1000,
  };
}

describe('what loads', () => {
  const always = [
    '@cfworker/json-schema',
    'commander',
    'damerau-levenshtein',
    'ignore',
    'reflect-metadata',
    'tslib',
    'tsyringe',
  ];

  test('for --help: no parser, no provider, no terminal interface and no network', async () => {
    const { kilobytes, ...loaded } = await loadedBy(['--help']);
    expect(loaded).toEqual({ libraries: always, node: [] });
    expect(kilobytes).toBeLessThan(1000);
  });

  test("for a plain run: a parser of events besides, and no SDK or Node's fetch", async () => {
    const { url } = await startModelServer(messagesWire(), [{ text: 'Done.' }]);
    const { kilobytes, ...loaded } = await loadedBy(['run', 'Hi'], {
      ANTHROPIC_API_KEY: MOCK_KEY,
      ANTHROPIC_BASE_URL: url,
    });
    expect(loaded).toEqual({ libraries: [...always, 'eventsource-parser'].sort(), node: ['http'] });
    expect(kilobytes).toBeLessThan(1100);
  });
});

describe('compiled code', () => {
  test('is used again, and replaced when it is damaged', async () => {
    const workspace = createWorkspace();
    const run = () => troupe(workspace, ['run', ...scripted(workspace, ['Done.']), 'Hi']);
    const identities = () => compiledFiles(workspace).map((path) => statSync(path).ino);
    await run();
    const first = identities();
    await run();
    expect(identities()).toEqual(first);

    const damage = Buffer.alloc(64, 0xa5);
    for (const path of compiledFiles(workspace)) writeFileSync(path, readFileSync(path).fill(damage, 200));
    expect(await run()).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect(compiledFiles(workspace).filter((path) => readFileSync(path).includes(damage))).toEqual([]);
  });

  test('can load a plugin', async () => {
    const workspace = createWorkspace({ 'mine.mjs': "export default { name: 'mine', apiVersion: 1, setup() {} };" });
    const list = async () => (await troupe(workspace, ['plugin', 'list', '--plugin', './mine.mjs'])).stdout;
    expect([await list(), await list()]).toEqual([expect.stringContaining('mine'), expect.stringContaining('mine')]);
  });

  test('is kept for three builds, and not at all when that is switched off', async () => {
    const workspace = createWorkspace();
    await troupe(workspace, ['--version'], { env: { NODE_DISABLE_COMPILE_CACHE: '1' } });
    expect(workspace.exists(STORE)).toBe(false);
    workspace.write(Object.fromEntries(['a', 'b', 'c'].map((build) => [`${STORE}/${build}/main`, ''])));
    await troupe(workspace, ['--version']);
    expect(readdirSync(workspace.path(STORE))).toHaveLength(3);
    expect(readdirSync(workspace.path(STORE)).join()).toContain(process.version);
  });
});
