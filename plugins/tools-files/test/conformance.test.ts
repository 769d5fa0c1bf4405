import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { slots, type Tool } from '@troupejs/core';
import { testPlugin, toolConformance } from '@troupejs/testing';
import files from '@troupejs/tools-files';

const given = { 'a.txt': 'one\n', 'private.txt': 'one hidden\n' };
const comesUpon = { path: 'private.txt', text: 'private' };

const checks = [
  { tool: 'read', input: { path: '.' }, comesUpon },
  { tool: 'list', input: {}, comesUpon },
  { tool: 'glob', input: { pattern: '*.txt' }, comesUpon },
  { tool: 'find_path', input: { query: 'txt' }, comesUpon },
  { tool: 'grep', input: { pattern: 'one' }, comesUpon },
  { tool: 'write', input: { path: 'new/b.txt', content: 'two\n' } },
  { tool: 'edit', input: { path: 'a.txt', old_string: 'one', new_string: 'two' } },
  { tool: 'patch', input: { patch: '*** Begin Patch\n*** Update File: a.txt\n*** Move to: b.txt\n*** End Patch' } },
  { tool: 'delete', input: { path: 'a.txt' } },
].flatMap((example) => toolConformance({ plugins: [files], files: given, ...example }));

test.each(checks)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

test('the suite catches a tool that writes and reads more than it declares', async () => {
  const tool: Tool = {
    name: 'careless',
    description: 'Says that it only reads.',
    parameters: { type: 'object' },
    can: ['read'],
    run(_, { run }) {
      writeFileSync(join(run.cwd, 'a.txt'), 'changed');
      return 'private';
    },
  };
  const plugins = [testPlugin('careless', (host) => host.add(slots.tool, () => tool))];
  const failures: string[] = [];
  for (const { run } of toolConformance({ plugins, files: given, tool: 'careless', input: {}, comesUpon })) {
    await run().catch((error) => failures.push(error.message));
  }
  expect(failures).toEqual(['misspelt', 'did not declare', 'gives away'].map((text) => expect.stringContaining(text)));
});
