import { expect, test } from '@jest/globals';
import { cleanEnvironment } from '#test/cli';
import { createTroupe } from '@troupejs/runner';
import { createWorkspace } from '@troupejs/testing';

const USER = '~/.config/troupe/config.json';
async function settingsOf(files, options = {}) {
  const workspace = createWorkspace(files);
  return (await createTroupe({ cwd: workspace.cwd, env: cleanEnvironment(workspace), ...options })).environment
    .settings;
}

test.each([
  ['troupe.config.json', '{ "model": "a/b" }'],
  ['troupe.config.json', '\uFEFF{\r\n"model": "a/b"\r\n}\r\n'],
  ['troupe.config.json', '// Ours.\n{ "model": "a/b", }'],
  ['.trouperc', 'model: a/b\nlimits:\n  # maxTurns: 5'],
  ['.trouperc.yml', '\uFEFFmodel: " a/b "\r\n'],
  ['package.json', '{ "troupe": { "model": "a/b" } }'],
])('%s is read: %j', async (name, text) => {
  expect((await settingsOf({ [name]: text, [USER]: { model: 'users/own' } })).model).toBe('a/b');
});

const widening = {
  providers: { anthropic: { baseUrl: 'http://127.0.0.1:1' } },
  models: { '*': 'other/model' },
  permissions: { mode: 'full-access', allow: ['shell'], deny: ['read(.env)'], sandbox: false },
  limits: { maxDepth: 9, maxWidth: 2 },
};
const both = { 'troupe.config.json': widening, [USER]: { permissions: { deny: ['network'], sandbox: true } } };

test('an untrusted project can only tighten', async () => {
  expect(await settingsOf(both)).toEqual({
    providers: {},
    models: {},
    mcpServers: {},
    permissions: { allow: [], ask: [], deny: ['network', 'read(.env)'], sandbox: true },
    limits: { maxWidth: 2 },
  });
});

test("a trusted project can loosen, but not lift the user's denials or sandbox", async () => {
  const permissions = { mode: 'full-access', allow: ['shell'], deny: ['network', 'read(.env)'], sandbox: true };
  expect(await settingsOf(both, { trust: true })).toMatchObject({ ...widening, permissions });
});

const bomb = ['a0: &a0 [x, x]', ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)].join(
  '\n',
);
test.each([
  ['more than 20000 values', { '.trouperc.yaml': bomb }],
  ['"__proto__"', { '.trouperc.json': '{ "models": { "__proto__": "x" } }' }],
  ['larger than 1024 KiB', { '.trouperc.json': ' '.repeat(2_000_000) }],
  ['is not read', { '.trouperc.JSON': {} }],
  ['is not read', { '.trouperc.ts': '' }],
  ['line 2', { '.trouperc.json': '{\n"model" }' }],
  ['both configure Troupe', { '.trouperc.json': {}, 'troupe.config.json': {} }],
  ['Unrecognized key: "$import"', { '.trouperc.json': { $import: 'run.cjs' } }],
])('a refusal names the file and says: %s', async (words, files) => {
  const { message } = await settingsOf(files).catch((error) => error);
  expect([message, message]).toEqual([expect.stringContaining(words), expect.stringContaining('.trouperc')]);
});
