import { symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import context from '@troupejs/context';
import { textOf } from '@troupejs/kit/text';
import permissions from '@troupejs/permissions';
import { createHarness, createWorkspace, testAgent } from '@troupejs/testing';

async function promptOf(options, request = {}) {
  const harness = createHarness({ plugins: [context, permissions], ...options });
  const { notices } = await harness.run(request);
  return { ...harness.requests[0], notices };
}

test('instruction files are read from the root down, once each, however they were saved', async () => {
  const files = {
    'AGENTS.md': '\uFEFFRoot rule.\r\n',
    'CLAUDE.md': 'Root rule.',
    'app/CLAUDE.md': 'App rule.\n@more.md',
    'app/more.md': 'More rule.\n@CLAUDE.md',
  };
  const { system } = await promptOf({ files, cwd: 'app' });
  expect(system.match(/\w+ rule\./g)).toEqual(['Root rule.', 'App rule.', 'More rule.']);
});

test('neither a link nor an include brings in a file from outside, or one that is denied', async () => {
  const workspace = createWorkspace({
    '../outside.md': 'the secret',
    'private.md': 'the secret',
    'CLAUDE.md': '@../outside.md\n@private.md',
  });
  symlinkSync('../outside.md', workspace.path('AGENTS.md'));
  const { system, notices } = await promptOf({ workspace }, { permissions: { deny: ['read(private.md)'] } });
  expect(system).not.toContain('the secret');
  expect(notices).toHaveLength(3);
});

test.each([
  ['append', /^You are a software engineering agent.*You are mine\./s],
  ['replace', /^You are mine\./],
])("an agent's prompt can %s the base prompt", async (promptMode, expected) => {
  expect((await promptOf({ agents: [testAgent('mine', { promptMode })] })).system).toMatch(expected);
});

test('an opening message goes ahead of the first prompt only', async () => {
  const harness = createHarness({
    plugins: [context],
    agents: [testAgent('a', { initialPrompt: 'Open.' })],
    script: ['One.', 'Two.'],
  });
  await harness.run();
  await harness.run();
  expect(harness.requests[1].messages.filter(({ meta }) => !meta?.situation).map(textOf)).toEqual([
    'Open.',
    'Go.',
    'One.',
    'Go.',
  ]);
});
