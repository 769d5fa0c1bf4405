import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { createWorkspace, testAgent } from '@troupejs/testing';
import { ROOT } from '#test/link';
import { atTotal, PATH, perform } from './support.ts';

const edit = (old_string, new_string) => ['edit', { path: 'sum.ts', old_string, new_string }] as const;
const SYSTEM = '/usr/bin:/bin';

/** With nothing on the PATH but Node and version 7 of the compiler, as a global install leaves it. */
function withOwnServer(place = '~/bin') {
  const workspace = createWorkspace({ '~/bin/npm': '#!/bin/sh\ntouch ~/npm-ran\n' });
  chmodSync(workspace.path('~/bin/npm'), 0o755);
  mkdirSync(workspace.path(place), { recursive: true });
  symlinkSync(process.execPath, workspace.path('~/bin/node'));
  symlinkSync(join(ROOT, 'node_modules/typescript/bin/tsc'), workspace.path(`${place}/tsc`));
  return { workspace, env: { PATH: `${workspace.path('~/bin')}:${SYSTEM}` } };
}

describe.each([
  ['typescript-language-server', () => ({ env: { PATH } })],
  ["TypeScript 7's own server", withOwnServer],
])('with %s', (_, place) => {
  test('an edit hears of the errors that it brought, and of no others', async () => {
    const { texts } = await perform(
      [
        edit('a + b', 'a + old'),
        ['usages', atTotal],
        edit('/** Adds up. */', '/** Adds up. */\nexport const first = old;'),
        edit('a + old', 'b + old'),
        ['write', { path: 'new.ts', content: "import { none } from './sum';\nexport { none };\n" }],
      ],
      place(),
    );
    expect(texts).toEqual([
      'Changed sum.ts.',
      expect.stringContaining('my shop/till.ts:2'),
      "Changed sum.ts.\nThe language server reports new errors:\nsum.ts:2:22: Cannot find name 'old'.",
      'Changed sum.ts.',
      expect.stringMatching(/^Created new.ts.\n.*\nnew.ts:1:10: .* no exported member 'none'.$/),
    ]);
  });
});

test('an agent that may not read the file hears nothing of it', async () => {
  const rules = ['hover', 'edit'].map((name) => ({ grant: true, name }));
  const agents = [testAgent('agent', { tools: { base: 'none', rules } })];
  const { texts } = await perform([['hover', atTotal], edit('a + b', 'a + c')], { ...withOwnServer(), agents });
  expect(texts).toEqual([expect.stringContaining('Adds up.'), 'Changed sum.ts.']);
});

test("TypeScript 7's own server installs no types", async () => {
  const files = { 'package.json': { dependencies: { lodash: '4' } }, 'a.js': "require('lodash');\nconst x = 1;\n" };
  const steps = Array.from({ length: 20 }, () => ['diagnostics', { path: 'a.js' }] as const);
  const { workspace } = await perform(steps, { ...withOwnServer(), files });
  expect(workspace.exists('~/npm-ran')).toBe(false);
});

test.each([
  [false, 'troupe trust'],
  [true, 'Adds up.'],
])("the project's own compiler serves only with trust (%s)", async (trusted, words) => {
  const place = withOwnServer('node_modules/.bin');
  symlinkSync(join(ROOT, 'node_modules/typescript'), place.workspace.path('node_modules/typescript'));
  expect((await perform([['hover', atTotal]], { ...place, trusted })).texts[0]).toContain(words);
});
