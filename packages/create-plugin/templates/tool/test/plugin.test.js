import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { allowEverything, call, cleanUp, createHarness, toolConformance } from '@troupejs/testing';
import plugin from '../dist/index.js';

const tool = '__snake_id__';
const files = { 'notes.txt': 'One two\nthree\n' };
const input = { path: 'notes.txt' };

afterEach(cleanUp);

for (const { name, run } of toolConformance({ plugins: [plugin], tool, files, input })) await test(name, run);

await test('tells the model how many words a file has', async () => {
  const script = [call(tool, input), 'Done.'];
  const { results } = await createHarness({ plugins: [plugin, allowEverything], files, script }).run();
  assert.equal(results[0].text, 'Words in notes.txt: 3');
});
