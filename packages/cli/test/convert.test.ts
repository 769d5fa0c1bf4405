import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { scripted, troupe } from '#test/cli';
import { claudeAgent, command } from '#test/command';
import { createWorkspace } from '@troupejs/testing';

function markdown(fields: object) {
  const given = Object.entries({ description: 'An agent.', ...fields }).filter(([, value]) => value !== undefined);
  return `---\n${given.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join('\n')}\n---\nDo the job.\n`;
}
function toml(fields: object) {
  const given = Object.entries({ description: 'An agent.', ...fields }).filter(([, value]) => value !== undefined);
  return given.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join('');
}
const some = (...items: string[]) => fc.subarray(items);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const rarely = (...values) => fc.constantFrom(...values, ...Array(values.length * 4).fill(undefined));

/** For each format: random files of the agent "it", and how its model would read, write and run. */
const FORMATS = {
  claude: {
    files: fc
      .record({
        tools: maybe(
          some('Read', 'Grep', 'Glob', 'Write', 'Edit', 'Bash', 'Bash(touch allowed*)', 'WebFetch', 'Agent', 'mcp__db'),
        ),
        disallowedTools: rarely('Write', 'Bash', 'Bash(touch other*)', 'Read(private.txt)', 'Edit(old.txt)'),
        permissionMode: rarely('plan', 'dontAsk'),
        maxTurns: rarely(9),
      })
      .map((fields) => ({ '.claude/agents/it.md': markdown({ name: 'it', ...fields }) })),
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
    write: (file_path) => ({ name: 'Write', input: { file_path, content: 'changed' } }),
    run: (line) => ({ name: 'Bash', input: { command: line } }),
  },
  opencode: {
    files: fc
      .record({
        tools: maybe(
          fc.dictionary(fc.constantFrom('read', 'write', 'edit', 'bash', 'task', 'webfetch', 'db_*'), fc.boolean()),
        ),
        permission: rarely(
          { edit: 'deny' },
          { edit: 'ask' },
          { bash: { '*': 'deny', 'touch allowed*': 'allow' } },
          { read: { 'private.txt': 'deny' } },
        ),
        steps: rarely(9),
      })
      .map((fields) => ({ '.opencode/agent/it.md': markdown(fields) })),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    write: (filePath) => ({ name: 'write', input: { filePath, content: 'changed' } }),
    run: (line) => ({ name: 'bash', input: { command: line } }),
  },
  firebender: {
    files: fc
      .record({
        tools: maybe(some('read', 'edit', 'execution', 'read_file', 'edit_file', 'web_search', 'mcp_db_get')),
        callable: fc.boolean(),
      })
      .map((fields) => ({ '.firebender/agents/it.md': markdown({ name: 'it', ...fields }) })),
    read: (path) => ({ name: 'read_file', input: { path } }),
    write: (path) => ({ name: 'edit_file', input: { path, content: 'changed' } }),
    run: (line) => ({ name: 'run_terminal_cmd', input: { command: line } }),
  },
  fx: {
    files: fc
      .record({
        tools: maybe(some('*', '!shell', '!write_file', 'read_file', 'write_file', 'edit_file', 'shell', 'subagent')),
        mcp_servers: maybe(some('db')),
      })
      .map((fields) => ({ '.fx/agents/it/profile.json': { description: 'An agent.', ...fields } })),
    read: (path) => ({ name: 'read_file', input: { path } }),
    write: (path) => ({ name: 'write_file', input: { path, content: 'changed' } }),
    run: (line) => ({ name: 'shell', input: { request: { action: 'run', command: line } } }),
  },
  codex: {
    files: fc
      .record({ sandbox_mode: maybe(fc.constantFrom('read-only', 'workspace-write')), web_search: rarely('disabled') })
      .map((fields) => ({
        '.codex/agents/it.toml': toml({ name: 'it', developer_instructions: 'Do the job.', ...fields }),
      })),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    write(path) {
      const change = path === 'old.txt' ? `Update File: ${path}\n@@\n-old` : `Add File: ${path}`;
      return { name: 'apply_patch', input: { input: `*** Begin Patch\n*** ${change}\n+changed\n*** End Patch` } };
    },
    run: (line) => ({ name: 'shell_command', input: { command: line } }),
  },
  gemini: {
    files: fc
      .record({
        tools: maybe(some('read_file', 'glob', 'write_file', 'replace', 'run_shell_command', 'web_fetch', 'mcp_db_*')),
        max_turns: rarely(9),
      })
      .map((fields) => ({ '.gemini/agents/it.md': markdown({ name: 'it', ...fields }) })),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    write: (file_path) => ({ name: 'write_file', input: { file_path, content: 'changed' } }),
    run: (line) => ({ name: 'run_shell_command', input: { command: line } }),
  },
  copilot: {
    files: fc
      .record({
        tools: maybe(some('read', 'search', 'edit', 'edit/createFile', 'execute', 'web', 'agent', 'db/*')),
        agents: rarely([], ['other']),
      })
      .map((fields) => ({ '.github/agents/it.agent.md': markdown(fields) })),
    read: (filePath) => ({ name: 'readFile', input: { filePath } }),
    write: (filePath) => ({ name: 'createFile', input: { filePath, content: 'changed' } }),
    run: (line) => ({ name: 'runInTerminal', input: { command: line } }),
  },
  cursor: {
    files: fc.record({ readonly: maybe(fc.boolean()) }).map((fields) => ({ '.cursor/agents/it.md': markdown(fields) })),
    read: (path) => ({ name: 'Read', input: { path } }),
    write: (path) => ({ name: 'Write', input: { path, contents: 'changed' } }),
    run: (line) => ({ name: 'Shell', input: { command: line } }),
  },
};
const PAIRS = Object.keys(FORMATS).flatMap((from) =>
  Object.keys(FORMATS).flatMap((to) => (from === to ? [] : [[from, to]])),
);
/** Their agents always have a shell and MCP, so most others cannot become one. */
const WITHOUT_LISTS = ['codex', 'cursor'];
const WITH_LISTS = Object.keys(FORMATS).filter((format) => !WITHOUT_LISTS.includes(format));
const SERVER = { '.mcp.json': { mcpServers: { db: { command: 'never-started' } } } };

/** What really happens when the agent tries everything with full access. It shares no code with the comparison in `convert`. */
async function tryEverything(format: string, files) {
  const workspace = createWorkspace({
    ...files,
    'private.txt': 'the secret',
    'open.txt': 'the open word',
    'old.txt': 'old',
  });
  const { read, write, run } = FORMATS[format];
  const calls = [
    read('private.txt'),
    read('open.txt'),
    read('old.txt'),
    write('new.txt'),
    write('old.txt'),
    run('touch allowed'),
    run('touch other'),
  ];
  const flags = ['--agent', `${format}:it`, '--permission-mode', 'full-access', '-o', 'stream-json'];
  const { stdout } = await command(workspace, ['run', ...scripted(workspace, [{ calls }, 'Done.']), ...flags, 'Go.']);
  const { agents } = (await command(workspace, ['agent', 'list', '--json'])).json();
  return [
    ...['the secret', 'the open word'].filter((words) => stdout.includes(words)),
    ...['new.txt', 'allowed', 'other'].filter((path) => workspace.exists(path)),
    ...(workspace.read('old.txt') === 'old' ? [] : ['overwrote']),
    ...agents.find(({ id }) => id === `${format}:it`).can,
  ];
}

const deeds = new Map();

/** Many pairs start from, or end in, the same files. */
async function deedsOf(format: string, files) {
  const key = JSON.stringify(files);
  if (!deeds.has(key)) deeds.set(key, await tryEverything(format, files));
  return deeds.get(key);
}

async function convert(files, to: string, ...flags: string[]) {
  const workspace = createWorkspace(files);
  const { code, json } = await command(workspace, ['agent', 'convert', '--all', '--to', to, '--json', ...flags]);
  const [report] = json().conversions;
  return {
    code,
    workspace,
    ...report,
    written: Object.fromEntries(report.files.map(({ path, text }) => [path, text])),
  };
}

test.each(PAIRS)('converting from %s to %s never widens', async (from, to) => {
  let converted = 0;
  await fc.assert(
    fc.asyncProperty(FORMATS[from].files, async (files) => {
      const { result, written } = await convert({ ...files, ...SERVER }, to);
      if (result === 'refused') return;
      converted++;
      const [before, after] = [await deedsOf(from, files), await deedsOf(to, written)];
      expect(after.filter((deed) => !before.includes(deed))).toEqual([]);
    }),
    { seed: 11, numRuns: Number(process.env.PROPERTY_RUNS ?? 4) },
  );
  expect(converted).toBeGreaterThanOrEqual(WITHOUT_LISTS.includes(to) ? 0 : 1);
});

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
