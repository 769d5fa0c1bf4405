import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import { createWorkspace, testAgent, testPlugin } from '@troupejs/testing';
import { gate, perform, type Step } from './support.ts';

test('read numbers lines, hides a BOM and CRs, and says where a range goes on', async () => {
  const { texts } = await perform({ a: '\ufeffone\r\ntwo\r\nthree', empty: '' }, [
    ['read', { path: 'a' }],
    ['read', { path: 'a', offset: 2, limit: 1 }],
    ['read', { path: 'a', offset: 9 }],
    ['read', { path: 'empty' }],
  ]);
  expect(texts).toEqual([
    '1\tone\n2\ttwo\n3\tthree',
    '2\ttwo\n[The file goes on at line 3.]',
    'The file ends at line 3.',
    'The file is empty.',
  ]);
});

test('read cuts one endless line of a huge file, and reaches the line after it', async () => {
  const { texts } = await perform({ big: `${'x'.repeat(20_000_000)}\nlast\n` }, [['read', { path: 'big' }]]);
  expect(texts[0]).toBe(`1\t${'x'.repeat(10_000)} [The rest of this line is cut.]\n2\tlast`);
});

test('read knows an image by its content, and refuses other binary files', async () => {
  const png = Buffer.from('89504e470d0a1a0a0000', 'hex');
  const { events, texts } = await perform({ 'shot.jpg': png, 'a.png': Buffer.from([1, 0]) }, [
    ['read', { path: 'shot.jpg' }],
    ['read', { path: 'a.png' }],
  ]);
  const { content } = events.find((event) => event.type === 'tool-end')!.result;
  expect(content).toEqual([{ type: 'image', mediaType: 'image/png', data: png.toString('base64') }]);
  expect(texts[1]).toContain('is binary');
});

test('every tool refuses a pipe at once', async () => {
  const workspace = createWorkspace();
  execFileSync('mkfifo', [workspace.path('pipe')]);
  const steps: Step[] = [
    ['read', { path: 'pipe' }],
    ['grep', { pattern: 'a', path: 'pipe' }],
    ['write', { path: 'pipe', content: '' }],
    ['edit', { path: 'pipe', old_string: 'a', new_string: 'b' }],
    ['delete', { path: 'pipe' }],
  ];
  const { texts } = await perform({}, steps, { workspace });
  expect(texts).toEqual(steps.map(() => expect.stringContaining('not a regular file')));
});

const project = {
  '.gitignore': 'vendor\n',
  '.git/config': 'needle',
  '.hidden/h.ts': 'needle\n',
  'vendor/v.ts': 'needle\n',
  'src/user-service.ts': 'a\r\nNeedle(1)\r\nb\r\n',
  'src/deep/b.py': 'needle\nneedle\n',
  'src/odd\nname': 'needle\n',
  'src/data.bin': 'needle\0',
};

test.each([
  ['list', { path: 'src/deep' }, 'b.py'],
  ['glob', { pattern: '*.ts' }, '.hidden/h.ts\nsrc/user-service.ts'],
  ['glob', { pattern: 'src/*.{ts,py}' }, 'src/user-service.ts'],
  ['glob', { pattern: '../vendor/**', path: 'src' }, 'vendor/v.ts'],
  ['find_path', { query: 'usrserv' }, 'src/user-service.ts'],
  ['grep', { pattern: 'needle', output: 'count' }, '.hidden/h.ts:1\nsrc/data.bin:1\nsrc/deep/b.py:2'],
  ['grep', { pattern: 'needle', glob: '**/*', output: 'files' }, '.hidden/h.ts\nsrc/data.bin\nsrc/deep/b.py'],
  [
    'grep',
    { pattern: 'needle', glob: '!*.py' },
    expect.stringMatching(/^.hidden.h.ts:1:needle\nsrc.data.bin: it matches, but/),
  ],
  ['grep', { pattern: 'needle', type: 'py', offset: 1, line_numbers: false }, 'src/deep/b.py:needle'],
  ['grep', { pattern: 'needle(', literal: true, ignore_case: true }, 'src/user-service.ts:2:Needle(1)'],
  ['grep', { pattern: '\\)$', after: 1 }, 'src/user-service.ts:2:Needle(1)\nsrc/user-service.ts-3-b'],
  [
    'grep',
    { pattern: 'e.n', path: 'src/deep/b.py', multiline: true },
    'src/deep/b.py:1:needle\nsrc/deep/b.py:2:needle',
  ],
  ['grep', { pattern: 'needle', limit: 1 }, expect.stringMatching(/^.hidden\/h.ts:1:needle\n.*skip the first 1 /)],
  ['grep', { pattern: '--version' }, 'No matches.'],
  ['grep', { pattern: '(' }, expect.stringContaining('unclosed group')],
  ['grep', { pattern: 'a', path: 'nowhere' }, expect.stringContaining('nowhere does not exist')],
])('%s %j', async (tool, input, expected) => {
  expect((await perform(project, [[tool, input]])).texts).toEqual([expected]);
});

test('the fields that only formats send are obeyed', async () => {
  const aliases = ['read', 'list', 'glob', 'edit'].map((name) => ({
    name,
    tools: [name],
    parameters: () => ({ type: 'object' }),
    translate: (input: object) => ({ tool: name, input }),
  }));
  const load = async () => ({ agents: [], diagnostics: [] });
  const format = testPlugin('open', (host) =>
    host.add(slots.loader, () => ({ format: 'open', vocabulary: { aliases }, load })),
  );
  const edits = [
    { old_string: 'a', new_string: 'b' },
    { old_string: 'b', new_string: 'c' },
  ];
  const steps: Step[] = [
    ['read', { path: '.', files_only: true }],
    ['list', { ignore: ['*.log'] }],
    ['glob', { pattern: '*', count: true }],
    ['edit', { path: 'a', edits }],
  ];
  const agents = [testAgent('agent', { source: { format: 'open', scope: 'project' } })];
  const { texts, workspace } = await perform({ a: 'a', 'b.log': '' }, steps, { plugins: [format], agents });
  expect(texts).toEqual(['. is a folder. Name a file.', 'a', 'Matching files: 2', 'Changed a.']);
  expect(workspace.read('a')).toBe('c');
});

test('a search follows no link, and reads no ripgrep configuration', async () => {
  const workspace = createWorkspace({ '../outside/s.txt': 'needle', '~/rg': '--follow' });
  symlinkSync('../outside', workspace.path('folder'));
  symlinkSync('../outside/s.txt', workspace.path('file'));
  const env = { RIPGREP_CONFIG_PATH: workspace.path('~/rg') };
  expect((await perform({}, [['grep', { pattern: 'needle' }]], { workspace, env })).texts).toEqual(['No matches.']);
});

test('the gates see where a wildcard really starts', async () => {
  const { events, workspace } = await perform({}, [['glob', { pattern: '~/**/*.txt' }]]);
  expect(events.find((event) => event.type === 'tool-start')!.effects).toMatchObject([{ realPath: workspace.home }]);
});

test('a wildcard that backtracks without end is stopped', async () => {
  const { texts } = await perform({ ['a'.repeat(200)]: '' }, [['glob', { pattern: `${'*a'.repeat(20)}*b` }]]);
  expect(texts[0]).toContain('took more than 2 s');
});

test.each<Step>([
  ['read', { path: 'dir/s.txt' }],
  ['grep', { pattern: 'secret', path: 'dir' }],
  ['write', { path: 'dir/new.txt', content: 'x' }],
  ['delete', { path: 'dir/s.txt' }],
])('%s refuses a link that was put in while the gates decided', async (tool, input) => {
  const workspace = createWorkspace({ '../outside/s.txt': 'secret' });
  const swap = gate(() => void symlinkSync('../outside', workspace.path('dir')));
  const { texts } = await perform({}, [[tool, input]], { workspace, plugins: [swap] });
  expect(texts[0]).toContain('linked elsewhere');
  expect([workspace.read('../outside/s.txt'), workspace.exists('../outside/new.txt')]).toEqual(['secret', false]);
});
