import { expect, test } from '@jest/globals';
import type { ApprovalRequest } from '@troupejs/kit/contracts';
import permissions from '@troupejs/permissions';
import code from '@troupejs/tools-code';
import { atTotal, perform, project } from './support.ts';

test('answers come from the files as they are now, and none of the code of the project runs', async () => {
  const marker = "require('fs').writeFileSync(__dirname + '/../../../ran', '');";
  const files = {
    ...project,
    'tsconfig.json': {
      compilerOptions: { ...project['tsconfig.json'].compilerOptions, plugins: [{ name: 'helper' }] },
    },
    'node_modules/helper/package.json': { main: 'lib/index.js' },
    'node_modules/helper/lib/index.js': marker,
    'node_modules/typescript/package.json': { version: '5.9.0' },
    'node_modules/typescript/lib/tsserver.js': marker,
  };
  const { texts, workspace } = await perform(
    [
      ['definition', { path: 'cart.ts', line: 1, symbol: 'total' }],
      ['hover', atTotal],
      ['diagnostics', { path: 'cart.ts' }],
      ['edit', { path: 'sum.ts', old_string: 'b: number', new_string: 'b: string' }],
      ['diagnostics', { path: 'cart.ts' }],
      ['write', { path: 'new.ts', content: "import * as sum from './sum';\nsum.total(1, '');\n" }],
      ['usages', atTotal],
      ['usages', { ...atTotal, symbol: 'tot' }],
    ],
    { files },
  );
  expect(texts).toEqual([
    'sum.ts:2: export function total(a: number, b: number) {',
    expect.stringMatching(/function total\(a: number, b: number\): number.*Adds up/s),
    'No problems.',
    'Changed sum.ts.',
    expect.stringMatching(/^cart.ts:2:\d+: error: Argument of type 'number' is not assignable/),
    'Created new.ts.',
    expect.stringMatching(
      /^cart.ts:1: .*\ncart.ts:2: .*\nmy shop.*\nmy shop.*\nnew.ts:2: sum.total\(1, ''\);\nsum.ts:2: .*$/,
    ),
    expect.stringContaining('"tot" is not on line 2 of sum.ts'),
  ]);
  expect(workspace.exists('ran')).toBe(false);
});

test('a rename from an import reaches three files, is shown for approval, and is then written as shown', async () => {
  const asked: ApprovalRequest[] = [];
  const { workspace, receipt } = await perform(
    [['rename', { path: 'cart.ts', line: 1, symbol: 'total', new_name: 'add' }]],
    {
      plugins: [code, permissions],
      user: { approve: async (request) => (asked.push(request), { type: 'once' }) },
    },
  );
  const paths = ['cart.ts', 'my shop/till.ts', 'sum.ts'];
  expect(paths.map((path) => workspace.read(path))).toEqual([
    "\ufeffimport { add } from './sum';\r\nexport const label = '🛒 total', price = add(1, 2);\r\n",
    "import { add } from '../sum';\nexport const tools = { total: add };\n",
    project['sum.ts'].replace('total', 'add'),
  ]);
  expect(asked.map(({ changes }) => changes.map(({ after }) => after))).toEqual([
    paths.map((path) => workspace.read(path)),
  ]);
  expect(receipt.filesChanged).toEqual(paths);
});

test('a rule on one file stops all of a rename, and keeps that file out of answers', async () => {
  const { texts, workspace } = await perform(
    [
      ['rename', { ...atTotal, new_name: 'add' }],
      ['usages', atTotal],
      ['rename', { path: 'cart.ts', line: 2, symbol: 'absent', new_name: 'add' }],
    ],
    { plugins: [code, permissions], settings: { permissions: { mode: 'full-access', deny: ['read(cart.ts)'] } } },
  );
  expect(texts).toEqual([
    expect.stringMatching(/^Refused/),
    expect.stringMatching(/^my shop.*\[2 more in files that this call may not read/s),
    expect.stringMatching(/^Refused/),
  ]);
  expect(texts.join()).not.toContain('price');
  expect(workspace.read('sum.ts')).toBe(project['sum.ts']);
});
