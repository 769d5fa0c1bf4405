import { expect, test } from '@jest/globals';
import { pdfOf } from '#test/pdf';
import { perform } from './support.ts';

const path = 'n.ipynb';
const picture = { output_type: 'display_data', data: { 'image/png': 'AAAA'.repeat(9000), 'text/plain': ['<Figure>'] } };
const cells = [
  {
    cell_type: 'code',
    id: 'one',
    execution_count: 3,
    metadata: {},
    outputs: [picture],
    source: ['x = 1\n', 'plot("x")'],
  },
  { cell_type: 'markdown', id: 'two', metadata: {}, source: 'Some words' },
];
const notebook = JSON.stringify({ cells, metadata: { scale: 7 }, nbformat: 4, nbformat_minor: 5 }, null, 1).replace(
  ': 7',
  ': 1.0',
);

async function after(...steps) {
  const { workspace, texts } = await perform({ [path]: notebook }, steps);
  return { texts, text: workspace.read(path), cells: JSON.parse(workspace.read(path)).cells };
}

test('a PDF is read page by page, and a broken one says so', async () => {
  const files = { 'a.pdf': pdfOf('The total is 4711', ''), 'b.pdf': '%PDF-1.4 and no more' };
  const { texts } = await perform(files, [
    ['read', { path: 'a.pdf' }],
    ['read', { path: 'b.pdf' }],
  ]);
  expect(texts).toEqual([
    '1\t[Page 1 of 2]\n2\tThe total is 4711\n3\t[Page 2 of 2]\n4\t[It has no text, and may be a picture.]',
    expect.stringContaining('b.pdf cannot be read as a PDF: Invalid PDF'),
  ]);
});

test('a notebook is shown as its cells', async () => {
  expect((await after(['read', { path }])).texts[0].replace(/^\d+\t/gm, '').split('\n')).toEqual([
    '[Cell "one", code]',
    'x = 1',
    'plot("x")',
    '[Output, whose image/png is not shown]',
    '<Figure>',
    '[Cell "two", markdown]',
    'Some words',
  ]);
});

test('an edit finds the text of a cell as it was shown, and leaves the rest of the file as it was spelled', async () => {
  const { text } = await after(['edit', { path, old_string: '1\nplot("x")', new_string: '1\nplot("é")' }]);
  expect(text).toBe(notebook.replace('\\"x\\"', '\\"é\\"'));
});

test('cells are replaced, inserted and deleted', async () => {
  const { cells: changed } = await after(
    ['notebook_edit', { path, cell: 'one', source: 'y = 2\nprint(y)' }],
    ['notebook_edit', { path, cell: 'one', source: '# Title', cell_type: 'markdown', action: 'insert' }],
    ['notebook_edit', { path, cell: 'cell-2', action: 'delete' }],
  );
  expect(changed).toEqual([
    { ...cells[0], execution_count: null, outputs: [], source: ['y = 2\n', 'print(y)'] },
    { cell_type: 'markdown', id: expect.any(String), metadata: {}, source: ['# Title'] },
  ]);
});

test('a cell that changes its type has the keys of the new one', async () => {
  const { cells: changed } = await after(['notebook_edit', { path, cell: 'one', source: 'Hi', cell_type: 'markdown' }]);
  expect(changed[0]).toEqual({ cell_type: 'markdown', id: 'one', metadata: {}, source: ['Hi'] });
});

test.each([
  ['edit', { old_string: '"nbformat": 4,', new_string: '"nbformat": 4' }, 'would not be a notebook'],
  ['write', { content: 'x = 1' }, 'would not be a notebook'],
  ['notebook_edit', { cell: 'three', source: '' }, 'has no cell "three"'],
])('%s %j leaves the notebook as it is', async (tool, input, words) => {
  expect(await after([tool, { path, ...input }])).toMatchObject({
    texts: [expect.stringContaining(words)],
    text: notebook,
  });
});

test('a text file with one NUL is read and edited', async () => {
  const steps = [
    ['edit', { path: 'a.js', old_string: 'join', new_string: 'link' }],
    ['read', { path: 'a.js', offset: 2 }],
  ];
  expect((await perform({ 'a.js': 'const SEPARATOR = "\0";\nfunction join() {}\n' }, steps)).texts[1]).toBe(
    '2\tfunction link() {}',
  );
});

test('a name that only looks the same is suggested', async () => {
  const { texts } = await perform({ 'Café/9.41\u202fAM.txt': '' }, [['read', { path: 'cafe\u0301/9.41 AM.txt' }]]);
  expect(texts[0]).toContain('Café/9.41\\u{202f}AM.txt');
});
