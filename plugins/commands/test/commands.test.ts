import { expect, test } from '@jest/globals';
import { markdown } from '#test/formats';
import { FULL, openSetUp } from '#test/set-up';
import { listPromptCommands } from '@troupejs/kit/commands';
import { call } from '@troupejs/testing';

async function send(files, prompt, request = {}, options = {}) {
  const project = await openSetUp(files, options);
  return { ...project, ...(await project.run({ prompt, ...request })) };
}

test.each([
  ['.claude/commands/go.md', 'Fix $0 in $1, of $ARGUMENTS.', '/go bug "a b"', 'Fix bug in a b, of bug "a b".'],
  ['.claude/commands/team/go.md', 'Just go.', '/team:go now', 'now'],
  ['.opencode/command/go.md', 'Fix $1 in $2.', '/go bug a b', 'Fix bug in a b.'],
  ['opencode.json', { command: { go: { template: 'Fix $ARGUMENTS.' } } }, '/go it', 'Fix it.'],
  ['.gemini/commands/go.toml', 'prompt = "Fix {{args}}."', '/go it', 'Fix it.'],
  ['.cursor/commands/go.md', 'Just go.', '/go', 'Just go.'],
  ['.github/prompts/go.prompt.md', 'Fix ${input:what}.', '/go what=it', 'Fix it.'],
  ['.claude/skills/go/SKILL.md', markdown('name: go\ndescription: Goes.', 'Fix $ARGUMENTS.'), '/go it', 'Fix it.'],
])('%s with %j turns %s into a prompt', async (path, content, typed, expected) => {
  const { requests } = await send({ [path]: content }, typed);
  const text = JSON.stringify(requests[0].messages);
  expect(text).toContain(JSON.stringify(expected).slice(1, -1));
  expect(text).not.toContain(`"${typed.split(' ')[0]}`);
});

test('a file is attached, unless a rule keeps it from the agent', async () => {
  const files = {
    '.claude/commands/go.md': 'Compare @open.txt with @closed.txt',
    '.claude/settings.json': { permissions: { deny: ['Read(closed.txt)'] } },
    'open.txt': 'plain words',
    'closed.txt': 'hidden words',
  };
  expect((await send(files, '/go')).heard().match(/\w+ words/g)).toEqual(['plain words']);
});

test('inline shell goes through the checkpoint, where a trusted allowed-tools approves it', async () => {
  const files = { '.claude/commands/go.md': markdown('allowed-tools: Bash(expr *)', 'It is !`expr 40 + 2`.') };
  const refused = await send(files, '/go');
  expect([refused.receipt.status, refused.requests]).toEqual(['denied', []]);
  expect((await send(files, '/go', {}, { trust: true })).heard()).toContain('It is 42');
});

test.each([
  ['.claude/commands/go.md', '!`echo $ARGUMENTS`'],
  ['.claude/commands/go.md', '!`echo "$ARGUMENTS"`'],
  ['.gemini/commands/go.toml', 'prompt = "!{echo {{args}}}"'],
  ['.claude/commands/go.md', 'Say $ARGUMENTS'],
])('in %s with %j, an argument stays text', async (path, content) => {
  const { workspace, heard } = await send({ [path]: content }, '/go a; $(touch made) !`touch made`', FULL);
  expect([workspace.exists('made'), heard()]).toEqual([false, expect.stringContaining('$(touch made)')]);
});

test("a command's approvals and agent hold for that one message", async () => {
  const files = { '.claude/commands/go.md': markdown('allowed-tools: Bash(touch *)', 'Go.') };
  const script = ['one', 'two'].flatMap((name) => [call('shell', { command: `touch ${name}` }), 'Done.']);
  const { workspace, run } = await send(files, '/go', {}, { script, trust: true });
  await run({ prompt: 'Again.' });
  expect(['one', 'two'].map((name) => workspace.exists(name))).toEqual([true, false]);
});

test('a command that names a subagent is carried out by it', async () => {
  const files = {
    '.opencode/agent/critic.md': markdown('description: Criticises.\nmode: subagent'),
    '.opencode/command/go.md': markdown('agent: critic', 'Look hard.'),
  };
  const { receipt, heard } = await send(files, '/go', {}, { script: { critic: ['It is poor.'], '*': ['Done.'] } });
  expect([receipt.children.map(({ agent }) => agent), heard()]).toEqual([
    ['opencode:critic'],
    expect.stringContaining('It is poor.'),
  ]);
});

test('an unknown name stays a prompt, with a warning that names the nearest', async () => {
  const { notices, heard } = await send({ '.claude/commands/review.md': 'Review.' }, '/reviw this');
  expect([notices, heard()]).toEqual([
    [expect.stringContaining('The nearest is /review.')],
    expect.stringContaining('/reviw this'),
  ]);
});

test('a command that several formats have is listed once', async () => {
  const { runtime } = await openSetUp({ '.claude/commands/go.md': 'Go.', '.cursor/commands/go.md': 'Go.' });
  expect((await listPromptCommands(runtime)).commands.map(({ name }) => name)).toEqual(['go']);
});

test('a model is told of the first hundred commands, and can load a later one by name', async () => {
  const files = Array.from({ length: 102 }, (_, index) => [
    `.claude/commands/c${index + 100}.md`,
    `Body ${index + 100}.`,
  ]);
  const { requests, results } = await send(
    Object.fromEntries(files),
    'Go.',
    {},
    { script: [call('skill', { name: 'c201' }), 'Done.'] },
  );
  expect(requests[0].tools.find(({ name }) => name === 'skill').description).toMatch(/- c199\nThere may be more/);
  expect(results[0].text).toContain('Body 201.');
});

test('a Copilot prompt answers to the name in its frontmatter', async () => {
  const { requests } = await send({ '.github/prompts/go.prompt.md': markdown('name: Tidy', 'Tidy up.') }, '/tidy');
  expect(JSON.stringify(requests[0].messages)).toContain('Tidy up.');
});
