import { expect, test } from '@jest/globals';
import { markdown } from '#test/formats';
import { openSetUp } from '#test/set-up';
import { call } from '@troupejs/testing';

const SOURCES = { 'lib/a.ts': '', 'lib/b.ts': '', 'other.md': '' };
const reading = (...paths) => [...paths.map((path) => call('read', { path })), 'Done.'];

test.each([
  ['lib/CLAUDE.md', 'Use tabs.'],
  ['lib/AGENTS.md', 'Use tabs.'],
  ['.claude/rules/tabs.md', markdown('paths: ["lib/**/*.{ts,tsx}"]', 'Use tabs.')],
  ['.cursor/rules/tabs.mdc', markdown('globs: *.ts\nalwaysApply: false', 'Use tabs.')],
  ['.github/instructions/tabs.instructions.md', markdown('applyTo: "**/*.ts"', 'Use tabs.')],
])('%s arrives once, when a file that it covers is first touched, and changes no earlier byte', async (path, text) => {
  const { run, requests, heard } = await openSetUp(
    { ...SOURCES, [path]: text },
    { script: reading('other.md', 'lib/a.ts', 'lib/b.ts') },
  );
  await run();
  expect(requests.map((_, index) => heard(index).split('Use tabs.').length - 1)).toEqual([0, 0, 1, 1]);
  expect(heard()).toContain(`from ${path}, for files like lib/a.ts:`);
  for (const index of [1, 2, 3]) expect(heard(index).startsWith(heard(index - 1))).toBe(true);
});

test('copies of one text for several tools are sent once', async () => {
  const copies = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md', '~/.claude/CLAUDE.md'];
  const { run, heard } = await openSetUp(Object.fromEntries(copies.map((path) => [path, 'Use tabs.\n'])));
  await run();
  expect(heard().match(/Use tabs/g)).toHaveLength(1);
});

test("the user's CLAUDE.md, GEMINI.md and OpenCode's list reach the default agent", async () => {
  const files = {
    '~/.claude/CLAUDE.md': 'First rule.',
    'GEMINI.md': 'Second rule.',
    'opencode.json': { instructions: ['docs/*.md'] },
    'docs/a.md': 'Third rule.',
  };
  const { run, heard } = await openSetUp(files);
  await run();
  expect(
    heard()
      .match(/(First|Second|Third) rule/g)
      .toSorted(),
  ).toEqual(['First rule', 'Second rule', 'Third rule']);
});

test('an import works inside a line, and not inside code', async () => {
  const files = {
    'CLAUDE.md': 'See @a.md for more, not `@b.md`.\n\n```\n@c.md\n```\n',
    'a.md': 'Rule A.',
    'b.md': 'Rule B.',
    'c.md': 'Rule C.',
  };
  const { run, heard } = await openSetUp(files);
  await run();
  expect(heard().match(/Rule [ABC]/g)).toEqual(['Rule A']);
});

test('the first request has the body of no command and of no rule that waits', async () => {
  const files = Array.from({ length: 30 }, (_, index) => [
    [`.claude/commands/c${index}.md`, markdown('description: Does it.', 'A long body.')],
    [`.claude/rules/r${index}.md`, markdown(`paths: src/${index}/**`, 'A long body.')],
  ]);
  const { run, requests } = await openSetUp(Object.fromEntries(files.flat()));
  await run();
  expect(JSON.stringify([requests[0].system, requests[0].messages, requests[0].tools])).not.toContain('A long body.');
});

test.each([
  ['.claude/rules/a.md', 'paths: ["src/**", "**/*"]'],
  ['.claude/rules/a.md', 'paths:\n  - "**"'],
  ['.claude/rules/a.md', 'paths: []'],
  ['.cursor/rules/a.mdc', 'globs: *.ts\nalwaysApply: true'],
  ['.github/instructions/a.instructions.md', 'applyTo: "**"'],
])('%s with %j applies from the start', async (path, fields) => {
  const { run, heard } = await openSetUp({ [path]: markdown(fields, 'Use tabs.') });
  await run();
  expect(heard()).toContain('Use tabs.');
});
