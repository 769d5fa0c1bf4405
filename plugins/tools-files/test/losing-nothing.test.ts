import { existsSync, linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import { openConversation } from '@troupejs/kit/contracts';
import { writes } from '@troupejs/kit/tools';
import sessions from '@troupejs/sessions';
import { createWorkspace, record, testAgent, testPlugin } from '@troupejs/testing';
import { gate, perform, stage } from './support.ts';

const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');
const read = (more = {}) => ['read', { path: 'a', ...more }] as const;
const write = (content = 'new\n') => ['write', { path: 'a', content }] as const;
const edit = (old_string, new_string) => ['edit', { path: 'a', old_string, new_string }] as const;
const KEY = 'made-up-key-0123456789';

test.each([
  ['a part', lines(50), [read({ limit: 20 })]],
  ['two parts with a gap', lines(50), [read({ limit: 20 }), read({ offset: 22 })]],
  ['a read past the end', lines(50), [read({ offset: 99 })]],
  ['a read that stopped at its own limit', lines(2500), [read()]],
  ['a part and an edit', lines(50), [read({ limit: 20 }), edit('line 1\n', 'one\n')]],
  ['a line that was cut', 'x'.repeat(20_000), [read()]],
  ['a read that failed', '\0\0\0\0', [read()]],
])('%s does not let the whole file be replaced', async (_, content, steps) => {
  const { results, workspace } = await perform({ a: content }, [...steps, write()]);
  expect([results.at(-1).isError, workspace.read('a').slice(-4)]).toEqual([true, content.slice(-4)]);
});

test('parts that cover a file add up, in any order, and an edit keeps it known', async () => {
  const steps = [read({ offset: 21 }), read({ limit: 20 }), edit('line 1\n', 'one\n'), write()];
  expect((await perform({ a: lines(50) }, steps)).workspace.read('a')).toBe('new\n');
});

test('what was read still counts after a resume, and so does a change made meanwhile', async () => {
  const steps = [read(), ['read', { path: 'b' }]] as const;
  const first = stage({ a: 'one\n', b: 'one\n' }, steps, { plugins: [sessions] });
  await first.run();
  await first.runtime.close();
  const { workspace } = first;
  workspace.write({ a: 'one\nthe user\n' });
  const calls = [
    { name: 'edit', input: { path: 'a', old_string: 'one', new_string: 'two' } },
    { name: 'write', input: { path: 'b', content: 'two\n' } },
  ];
  const second = stage({}, [], { workspace, plugins: [sessions], script: [{ calls }, 'Done.'] });
  const { conversation, options } = await openConversation(second.runtime, { resume: true });
  const { results } = await record(conversation, options);
  expect(results[0].text).toContain('has changed since you read it');
  expect([workspace.read('a'), workspace.read('b')]).toEqual(['one\nthe user\n', 'two\n']);
});

test('a tool that writes by its own means does not overwrite a change that the agent has not seen', async () => {
  const workspace = createWorkspace({ a: 'one\n' });
  const scribble = testPlugin('scribble', (host) =>
    host.add(slots.tool, () => ({
      name: 'scribble',
      description: '',
      parameters: { type: 'object' },
      can: ['write'],
      async touches({ isLate }, run) {
        if (isLate) workspace.write({ a: 'the user\n' });
        return [await writes(run, 'a')];
      },
      run: ({ text }) => (writeFileSync(workspace.path('a'), text), 'Done.'),
    })),
  );
  const steps = [
    read(),
    ['scribble', { text: 'two' }],
    ['scribble', { text: 'three' }],
    ['scribble', { text: 'four', isLate: true }],
  ];
  const { results } = await perform({}, steps, { workspace, plugins: [scribble] });
  expect([results.map(({ isError }) => isError), workspace.read('a')]).toEqual([
    [false, false, false, true],
    'the user\n',
  ]);
});

test('the mask is not written over a key, and is ordinary text anywhere else', async () => {
  const steps = [
    read(),
    write('key=[secret]\nport=2\n'),
    edit('key=[secret]', 'k=[secret]'),
    edit('port=1', '[secret]'),
  ];
  const { texts, workspace } = await perform({ a: `key=${KEY}\nport=1\n` }, steps, { env: { OPENAI_API_KEY: KEY } });
  expect(texts.slice(1, 3)).toEqual([
    expect.stringContaining('that mask'),
    expect.stringContaining('may stand for a key'),
  ]);
  expect(workspace.read('a')).toBe(`key=${KEY}\n[secret]\n`);
});

test.each([
  ['little-endian', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('a %s UTF-16 file is read, edited, patched and replaced, and stays what it is', async (_, encode) => {
  const patch = ['patch', { patch: '--- a/a\n+++ b/a\n@@\n-Zürich\n+Genève\n' }];
  const { texts, workspace } = await perform({ a: encode('Zürich\r\n1\r\n') }, [read(), edit('1', '🙂'), patch]);
  expect(texts[0]).toBe('1\tZürich\n2\t1');
  expect(readFileSync(workspace.path('a'))).toEqual(encode('Genève\r\n🙂\r\n'));
  await perform({}, [read(), write('é\n')], { workspace });
  expect(readFileSync(workspace.path('a'))).toEqual(encode('é\r\n'));
});

test.each([
  ['an edit', 'caf\xe9\ntea\n', edit('tea', 'thé')],
  ['a patch', 'caf\xe9\ntea\n', ['patch', { patch: '--- a/a\n+++ b/a\n@@\n-tea\n+thé\n' }]],
  ['a write', 'caf\xe9\ntea\n', write('café\n')],
  ['an edit of half a Shift JIS character', '\x83\x41\n', edit('A', 'B')],
])('%s does not damage a file of an unknown encoding', async (_, content, step) => {
  const { texts, workspace } = await perform({ a: Buffer.from(content, 'latin1') }, [read(), step]);
  expect([texts[1], readFileSync(workspace.path('a'), 'latin1')]).toEqual([
    expect.stringContaining('is not UTF-8'),
    content,
  ]);
});

test('a hard link is not cut by an edit or a move', async () => {
  const workspace = createWorkspace({ a: 'one\n' });
  linkSync(workspace.path('a'), workspace.path('b'));
  const move = ['patch', { patch: '*** Begin Patch\n*** Update File: a\n*** Move to: c\n*** End Patch' }];
  const { texts } = await perform({}, [edit('one', 'two'), move], { workspace });
  expect(texts).toEqual([expect.stringContaining('hard link'), expect.stringContaining('hard link')]);
  expect([workspace.read('a'), workspace.exists('c')]).toEqual(['one\n', false]);
});

test('every copy that a result promises is there', async () => {
  const names = Array.from({ length: 510 }, (_, index) => `f${index}`);
  const patch = ['*** Begin Patch', ...names.map((name) => `*** Delete File: ${name}`), '*** End Patch'].join('\n');
  const { workspace } = await perform(Object.fromEntries(names.map((name) => [name, name])), [['patch', { patch }]]);
  expect(readdirSync(workspace.path('~/.local/state/troupe/replaced'))).toHaveLength(510);
});

test('a write does not bring back a working folder that was deleted', async () => {
  const workspace = createWorkspace();
  await perform({}, [write()], { workspace, plugins: [gate(() => void rmSync(workspace.cwd, { recursive: true }))] });
  expect(existsSync(workspace.cwd)).toBe(false);
});

test('the receipt lists only the files that changed', async () => {
  const steps = [read(), write('same'), ['write', { path: 'b', content: '' }]];
  expect((await perform({ a: 'same' }, steps)).receipt.filesChanged).toEqual(['b']);
});

test.each([
  ['say(“It’s done”, 1)', `say("It's done", 1)`, '41\tsay(“It’s done”, 1)'],
  ['total =\u00a0sum(items)', 'total = sum(items)', '41\ttotal =\\u{a0}sum(items)'],
  [
    'if (ready) {\n  addUp(items, taxRate);\n}',
    'if (ready) {\n  addUp(items, rate);\n}',
    '41\tif (ready) {\n42\t  addUp(items, taxRate);\n43\t}',
  ],
])('an edit that misses %j is shown the nearest text, if the agent may read the file', async (real, wanted, shown) => {
  const files = { a: `${lines(40)}${real}\n${lines(3)}` };
  const steps = [edit(wanted, 'x'), edit('nothing of the sort', 'x')];
  expect((await perform(files, steps)).texts).toEqual([
    expect.stringContaining(shown),
    expect.not.stringContaining('nearest'),
  ]);
  const agents = [testAgent('agent', { tools: { base: 'none', rules: [{ grant: true, name: 'edit' }] } })];
  expect((await perform(files, steps, { agents })).texts[0]).not.toContain('nearest');
});

test.each([
  ['allow', 1],
  ['deny', 3],
])(
  'with reading set to %s, the user is asked %i time(s) about three changes of which one can apply',
  async (decision, count) => {
    let asked = 0;
    const asking = gate(({ effects }) => ({
      decision: effects[0].type === 'write' ? 'ask' : decision,
      reason: 'Look.',
    }));
    const approver = testPlugin('approver', (host) =>
      host.add(slots.approver, () => ({ approve: async () => (asked++, { decision: 'allow' }) })),
    );
    const steps = [edit('absent', 'x'), write(), edit('one', 'two')];
    const { workspace } = await perform({ a: 'one' }, steps, { plugins: [asking, approver], user: {} });
    expect([asked, workspace.read('a')]).toEqual([count, 'two']);
  },
);
