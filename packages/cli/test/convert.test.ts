import { describe, expect, test } from '@jest/globals';
import { troupe } from '#test/cli';
import { claudeAgent, command } from '#test/command';
import { createWorkspace } from '@troupejs/testing';
import { convert, deedsOf, markdown, WITH_LISTS, WITHOUT_LISTS } from './conversions.ts';

test.each(WITH_LISTS.slice(1))('as %s, a reader still reads and is still refused a write', async (to) => {
  const { result, written } = await convert(claudeAgent('it', 'tools: Read, Grep'), to);
  expect([result, await deedsOf(to, written)]).toEqual(['exact', ['the secret', 'the open word', 'read']]);
});

describe.each(WITHOUT_LISTS)('%s has no list of tools, so', (to) => {
  test('a reader is refused, and with --allow-wider still cannot write', async () => {
    const reader = claudeAgent('it', 'tools: Read, Grep');
    expect(await convert(reader, to)).toMatchObject({ code: 1, reason: expect.stringContaining('gains execute') });
    const { result, written } = await convert(reader, to, '--allow-wider');
    expect([result, (await deedsOf(to, written)).filter((deed) => /new|wr[io]te/.test(deed))]).toEqual(['wider', []]);
  });

  test('an agent that lacks only the writing tools stays that way', async () => {
    const { result, written } = await convert(claudeAgent('it', 'disallowedTools: Write, Edit'), to);
    const done = await deedsOf(to, written);
    expect([result, done.includes('the secret'), done.includes('write')]).toEqual(['narrower', true, false]);
  });
});

describe('a limit that the target cannot express', () => {
  const gitOnly = claudeAgent('it', 'tools: Read, Bash(git log *)');

  test('costs the tool, unless widening is allowed', async () => {
    expect(await convert(gitOnly, 'fx')).toMatchObject({
      code: 0,
      result: 'narrower',
      changes: [{ text: 'loses execute' }],
    });
    expect(await convert(gitOnly, 'fx', '--allow-wider')).toMatchObject({
      code: 0,
      result: 'wider',
      changes: [{ text: 'may now run any command' }],
    });
  });

  test('is kept where it can be, with nothing approved in advance', async () => {
    const { written } = await convert(gitOnly, 'opencode');
    expect(written['.opencode/agent/it.md']).toContain("permission:\n  bash:\n    '*': deny\n    git log *: ask\n");
  });

  test.each([
    ['gets unlimited turns', 'maxTurns: 3'],
    ['may now read .env', 'disallowedTools: Read(.env)'],
    ['no longer works in a worktree', 'isolation: worktree'],
  ])('stops the conversion when the agent %s', async (words, fields) => {
    const { code, reason, workspace } = await convert(claudeAgent('it', `tools: Read\n${fields}`), 'fx');
    expect([code, reason, workspace.exists('.fx')]).toEqual([1, expect.stringContaining(words), false]);
  });
});

test.each([
  ['opencode', claudeAgent('it', 'tools: Read, Edit'), /write: false\n {2}edit: false/],
  [
    'claude',
    { '.opencode/agent/it.md': markdown({ tools: { '*': false, read: true, write: true } }) },
    /^tools: Read$/m,
  ],
])("%s's own tool would not hold creating and changing apart, so it gets neither", async (to, files, expected) => {
  expect(Object.values((await convert(files, to)).written)[0]).toMatch(expected);
});

test('each field is reported, and text stays text', async () => {
  const description = 'Says: "---"\ntools: Bash';
  const files = {
    '.claude/agents/it.md': markdown({ name: 'it', description, tools: 'Read', model: 'haiku', effort: 'low' }),
  };
  const { fields } = await convert(files, 'firebender');
  expect(Object.fromEntries(fields.map(({ field, outcome }) => [field, outcome]))).toMatchObject({
    description: 'kept',
    tools: 'kept',
    model: 'approximated',
    effort: 'lost',
  });
});

test('a copy is overwritten only by --force, and --check notices drift', async () => {
  const workspace = createWorkspace(claudeAgent('it', 'tools: Read'));
  const act = async (...flags: string[]) => {
    const { code, json } = await command(workspace, [
      'agent',
      'convert',
      'claude:it',
      '--to',
      'opencode',
      '--json',
      ...flags,
    ]);
    return `${json().conversions[0].action} ${code}`;
  };
  expect([await act('--dry-run'), await act('--check'), await act(), await act('--check')]).toEqual([
    'printed 0',
    'drifted 1',
    'written 0',
    'unchanged 0',
  ]);
  workspace.write(claudeAgent('it', 'tools: Read, Grep'));
  expect([await act('--check'), await act(), await act('--force'), await act('--check')]).toEqual([
    'drifted 1',
    'exists 1',
    'written 0',
    'unchanged 0',
  ]);
});

test.each([
  ['Use {env:TOKEN}.', 'the value of TOKEN'],
  ['Use {file:key.txt}.', 'one of your keys'],
  ['Ask for a TOKEN.', 'written'],
])('a conversion writes out no variable or key: %j gives %j', async (prompt, outcome) => {
  const env = { TOKEN: 'made-up-token', OPENAI_API_KEY: 'made-up-key-0123456789' };
  const workspace = createWorkspace({
    'opencode.json': { agent: { it: { description: 'An agent.', prompt } } },
    'key.txt': env.OPENAI_API_KEY,
  });
  const { stdout } = await troupe(workspace, ['agent', 'convert', 'it', '--to', 'fx', '--trust'], { env });
  expect(stdout).toContain(outcome);
  expect(workspace.exists('.fx')).toBe(outcome === 'written');
});
