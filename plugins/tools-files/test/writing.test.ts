import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { call, createWorkspace, record, testAgent } from '@troupejs/testing';
import fc from 'fast-check';
import { gate, perform, stage, type Step } from './support.ts';

const edit = (old_string: string, new_string: string, more = {}): Step => [
  'edit',
  { path: 'a', old_string, new_string, ...more },
];
const read: Step = ['read', { path: 'a' }];

test('an edit keeps the mode, the BOM, line ends and bytes that are not UTF-8', async () => {
  const workspace = createWorkspace({ a: Buffer.from('\xef\xbb\xbfone\r\ntwo\r\nf\xfcr\nend\r\n', 'latin1') });
  chmodSync(workspace.path('a'), 0o775);
  await perform({}, [edit('one\ntwo', '$& e\nnew\ntwo')], { workspace });
  expect(readFileSync(workspace.path('a'), 'latin1')).toBe('\xef\xbb\xbf$& e\r\nnew\r\ntwo\r\nf\xfcr\nend\r\n');
  expect(statSync(workspace.path('a')).mode & 0o777).toBe(0o775);
});

test('an edit of a CRLF file is the edit of its LF twin', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', 'è', '\n'), maxLength: 6 });
  const samples = fc.sample(fc.tuple(text, text, text, text), { seed: 7, numRuns: 60 });
  const usable = samples.filter(([, old, fresh]) => old !== '' && old !== fresh);
  const crlf = (each: string) => each.replaceAll('\n', '\r\n');
  const { workspace } = await perform(
    Object.fromEntries(usable.map(([head, old, , tail], index) => [index, crlf(`${head}${old}${tail}.\n`)])),
    usable.map(([, old, fresh], index) => edit(old, fresh, { path: String(index), replace_all: true })),
  );
  expect(usable.map((_, index) => workspace.read(String(index)))).toEqual(
    usable.map(([head, old, fresh, tail]) => crlf(`${head}${old}${tail}.\n`.replaceAll(old, fresh))),
  );
});

test.each([
  [edit('x', 'y'), 'occurs 2 times'],
  [edit('x\n  x', 'y'), 'different white space'],
  [edit('', 'y'), 'is empty'],
  [edit('x', 'y', { path: 'b' }), 'does not exist'],
  [['write', { path: 'a', content: 'y' }] as Step, 'you have not read it'],
])('%j is refused', async (step, message) => {
  const { texts, workspace } = await perform({ a: 'x\nx\n' }, [step]);
  expect([texts[0], workspace.read('a')]).toEqual([expect.stringContaining(message), 'x\nx\n']);
});

test('a whole new text takes the BOM and line ends of the file that it replaces', async () => {
  const { workspace } = await perform({ a: '\ufeffone\r\n' }, [read, ['write', { path: 'a', content: 'a\nb\n' }]]);
  expect(workspace.read('a')).toBe('\ufeffa\r\nb\r\n');
});

test.each<Step>([edit('one', 'two'), ['write', { path: 'a', content: '' }], ['delete', { path: 'a' }]])(
  '%s is refused when the file changed since it was read',
  async (tool, input) => {
    const workspace = createWorkspace({ a: 'one' });
    const user = gate(({ name }) => {
      if (name === tool) workspace.write({ a: 'one more' });
      return undefined;
    });
    const { texts } = await perform({}, [read, [tool, input]], { workspace, plugins: [user] });
    expect([texts[1], workspace.read('a')]).toEqual([expect.stringContaining('has changed since'), 'one more']);
  },
);

test('content that the agent never saw is copied aside before it goes', async () => {
  const agents = [testAgent('blind', { tools: { base: 'all', rules: [{ grant: false, name: 'read' }] } })];
  const steps: Step[] = [
    ['write', { path: 'a', content: 'new' }],
    ['delete', { path: 'b' }],
  ];
  const { texts, workspace } = await perform({ a: 'first', b: 'second' }, steps, { agents });
  expect(texts.map((text) => workspace.read(/copy in (.*)\.$/.exec(text)![1]!))).toEqual(['first', 'second']);
  expect([workspace.read('a'), workspace.exists('b')]).toEqual(['new', false]);
});

test('an edit goes through a link, and a deletion removes only the link', async () => {
  const workspace = createWorkspace({ target: 'one' });
  for (const name of ['a', 'b']) symlinkSync('target', workspace.path(name));
  await perform({}, [edit('one', 'two'), ['delete', { path: 'b' }]], { workspace });
  expect(lstatSync(workspace.path('a')).isSymbolicLink()).toBe(true);
  expect([workspace.read('target'), workspace.exists('b')]).toEqual(['two', false]);
});

test('two edits in one batch both land', async () => {
  const calls = [edit('first', '1'), edit('last', '2')].map(([name, input]) => ({ name, input }));
  const { workspace } = await perform({ a: 'first\nlast\n' }, [], { script: [call(...read), { calls }, 'Done.'] });
  expect(workspace.read('a')).toBe('1\n2\n');
});

test('edits of one file by many agents at once all land', async () => {
  const names = ['p', 'q', 'r', 's', 't'];
  const script = Object.fromEntries(names.map((name) => [name, [call(...edit(name, name.toUpperCase())), 'Done.']]));
  const { runtime, workspace } = stage({ a: names.join('\n') }, [], { script });
  await Promise.all(names.map((name) => record(runtime.open(), { agent: testAgent(name) })));
  expect(workspace.read('a')).toBe('P\nQ\nR\nS\nT');
});
