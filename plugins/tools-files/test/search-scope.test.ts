import { symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { createWorkspace } from '@troupejs/testing';
import { git } from '#test/git';
import { perform } from './support.ts';

test('a search takes in what git tracks and what it is pointed at, and says what it left out', async () => {
  const workspace = createWorkspace({
    '.gitignore': 'tools/*\nout/*\n!out/.keep\ndist/\nvendor/\n*.log\n',
    '.ignore': 'src/\n',
    'src/a.ts': 'pin\n',
    'tools/release.sh': 'needle\n',
    'tools/cache.txt': 'needle\n',
    'out/.keep': '',
    'out/bundle.js': 'built\n',
    'vendor/lib/dist/index.js': 'built\n',
    'tracked.log': 'needle\n',
    '../outside': 'needle\n',
  });
  symlinkSync('../../outside', workspace.path('tools/link'));
  git(workspace, 'init', '--quiet');
  git(workspace, 'add', '--force', 'tools/release.sh', 'tools/link', 'tracked.log');
  const searches = [
    [['grep', { pattern: 'needle', output: 'files' }], 'tools/release.sh\ntracked.log'],
    [['grep', { pattern: 'needle', type: 'sh' }], 'tools/release.sh:1:needle'],
    [['grep', { pattern: 'needle', glob: '*.log' }], 'tracked.log:1:needle'],
    [['grep', { pattern: 'pin' }], 'src/a.ts:1:pin'],
    [['grep', { pattern: 'built', path: 'out' }], 'out/bundle.js:1:built'],
    [['grep', { pattern: 'built', path: 'vendor/lib' }], 'vendor/lib/dist/index.js:1:built'],
    [
      ['grep', { pattern: 'built' }],
      expect.stringMatching(/^No matches\. What git ignores was left out: vendor, .*out\/bundle.js/),
    ],
    [['glob', { pattern: '*.sh' }], 'tools/release.sh'],
    [['glob', { pattern: 'out/*.js' }], 'out/bundle.js'],
    [['find_path', { query: 'release' }], 'tools/release.sh'],
  ];
  const { texts } = await perform(
    {},
    searches.map(([step]) => step),
    { workspace },
  );
  expect(texts).toEqual(searches.map(([, text]) => text));
});

test('brackets in the name of a folder are also taken as they are', async () => {
  const paths = ['app/(shop)/[id]/page.tsx', 'app/(shop)/[[...rest]]/page.js', 'app/(.)photo/page.ts'];
  const patterns = {
    'app/(shop)/**/*.tsx': paths[0],
    'app/(shop)/[id]/*': paths[0],
    '**/[[...rest]]/*.[jt]s': paths[1],
    'app/(.)photo/*.@(ts|js)': paths[2],
  };
  const steps = Object.keys(patterns).map((pattern) => ['glob', { pattern }]);
  const { texts } = await perform(Object.fromEntries(paths.map((path) => [path, ''])), steps);
  expect(texts).toEqual(Object.values(patterns));
});
