import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { afterEach, test } from 'node:test';
import { cleanUp, createHarness, loaderConformance } from '@troupejs/testing';
import plugin from '../dist/index.js';

const agent = (tools) => `---\ntools: ${tools}\n---\nHelp the user.\n`;
const example = {
  plugins: [plugin],
  format: '__id__',
  path: (name) => `.__id__/agents/${name}.md`,
  reader: () => agent('view'),
  writer: () => agent('view, save'),
  broken: () => agent('{ view: 1 }'),
};

afterEach(cleanUp);

for (const { name, run } of loaderConformance(example)) await test(name, run);

await test('gives the model the prompt of the example', async () => {
  const files = { [example.path('reader')]: readFileSync('example/reader.md') };
  const { run, requests } = createHarness({ plugins: [plugin], files });
  await run({ agent: '__id__:reader' });
  assert.match(requests[0].system, /Answer from the code/);
});
