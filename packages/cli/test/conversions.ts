import fc from 'fast-check';
import { scripted } from '#test/cli';
import { command } from '#test/command';
import { createWorkspace } from '@troupejs/testing';

export function markdown(fields: object) {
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
export const FORMATS = {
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
export const PAIRS = Object.keys(FORMATS).flatMap((from) =>
  Object.keys(FORMATS).flatMap((to) => (from === to ? [] : [[from, to]])),
);
/** Their agents always have a shell and MCP, so most others cannot become one. */
export const WITHOUT_LISTS = ['codex', 'cursor'];
export const WITH_LISTS = Object.keys(FORMATS).filter((format) => !WITHOUT_LISTS.includes(format));
export const SERVER = { '.mcp.json': { mcpServers: { db: { command: 'never-started' } } } };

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
export async function deedsOf(format: string, files) {
  const key = JSON.stringify(files);
  if (!deeds.has(key)) deeds.set(key, await tryEverything(format, files));
  return deeds.get(key);
}

export async function convert(files, to: string, ...flags: string[]) {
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
