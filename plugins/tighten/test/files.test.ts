import { expect, test } from '@jest/globals';
import { call } from '@troupejs/testing';
import { afterRun, READ } from './support.ts';

const md = (fields) => `---\nname: a\ndescription: d\n${fields}\n---\nThe prompt.\n`;
const CLAUDE = '.claude/agents/a.md';
const [openCodeRead, pathRead] = [call('read', { filePath: 'x.txt' }), call('read_file', { path: 'x.txt' })];
const OFF = 'bash write edit list glob grep webfetch task todowrite todoread patch websearch skill lsp';
const switches = (spell) => OFF.split(' ').map(spell);

// prettier-ignore
test.each([
  ['names with commas', CLAUDE, READ, md('tools: Write, Read, Bash(git log:*) # why'), md('tools: Read # why')],
  ['quoted names', CLAUDE, READ, md(`Tools: 'Read, Bash'`), md(`Tools: 'Read'`)],
  ['folded names', CLAUDE, READ, md('tools: >-\n  Read,\n  Bash\n# next\ncolor: red'), md('tools: Read\n# next\ncolor: red')],
  ['a list in brackets', CLAUDE, READ, md('tools: ["Bash", "Read", "Edit"]'), md('tools: ["Read"]')],
  ['a list of lines', CLAUDE, READ, md('tools:\n  # mine\n  - Bash # tests\n  - Read\n  - Edit'), md('tools:\n  # mine\n  # tests\n  - Read')],
  ['a list that empties', CLAUDE, 'Done.', md('tools: # few\n- Bash\n- Edit\ncolor: red'), md('tools: [] # few\ncolor: red')],
  ['a limit in brackets', CLAUDE, READ, md('tools: Read(*.txt), Bash'), md('tools: Read(*.txt)')],
  ['a name that YAML cuts in two', CLAUDE, READ, md('tools: [Read, Read(a, b), Bash]'), md('tools: [Read, "Read(a, b)"]')],
  ['an alias', CLAUDE, READ, md('x: &all [Read, Bash]\ntools: *all'), md('x: &all [Read, Bash]\ntools: [Read]')],
  ['a prompt that names its folder', CLAUDE, READ, md('memory: project\ntools: Read, Bash'), md('memory: project\ntools: Read')],
  ['a mark and CRLF', CLAUDE, READ, `\ufeff${md('tools:\n  - Read\n  - Bash')}`.replaceAll('\n', '\r\n'), `\ufeff${md('tools:\n  - Read')}`.replaceAll('\n', '\r\n')],
  ['fields that are not YAML', CLAUDE, READ, md('color: a: b\ntools:Read, Edit'), md('color: a: b\ntools:Read')],
  ["Friday's agent with every tool", '.claude/agents/a/AGENT.md', READ, md('tools: "*" # all'), md('tools: "Read" # all')],
  ['Firebender groups', '.firebender/agents/a.md', pathRead, md('tools: [read, edit]'), md('tools: [read_file]')],
  ['Firebender, with no list', '.firebender/agents/a.md', pathRead, md('color: red'), md('color: red\ntools: read_file')],
  ['Gemini', '.gemini/agents/a.md', call('read_file', { file_path: 'x.txt' }), md('tools:\n  - run_shell_command\n  - read_file\n  - save_memory'), md('tools:\n  - read_file\n  - save_memory')],
  ['Copilot', '.github/agents/a.agent.md', call('textSearch', { query: 'x' }), md(`tools: ['edit', 'search']`), md(`tools: ['search/textSearch']`)],
  ['Cursor', '.cursor/agents/a.md', call('Read', { path: 'x.txt' }), md('readonly: false # for now'), md('readonly: true # for now')],
  ['Cursor, with no fields', '.cursor/agents/a.md', 'Done.', 'The prompt.\n', '---\nreadonly: true\n---\nThe prompt.\n'],
  ['OpenCode, closed', '.opencode/agent/a.md', openCodeRead, md('tools: { "*": false, bash: true, read: true, db_*: true }'), md('tools: { "*": false, bash: false, read: true, db_*: false }')],
  ['OpenCode, with a rule', '.opencode/agent/a.md', openCodeRead, md('tools: { "*": false, read: true, bash: true }\npermission:\n  bash: ask'), md('tools: { "*": false, read: true, bash: false }\npermission:\n  bash: deny')],
  ['OpenCode, open', '.opencode/agent/a.md', openCodeRead, md('tools:\n    bash: true # tests'), md(`tools:\n${switches((name) => `    ${name}: false`).join('\n').replace('false', 'false # tests')}\n    "*_*": false`)],
  ['OpenCode in JSON', 'opencode.jsonc', openCodeRead, '{"agent": {"a": {\n\t"description": "d" // mine\n}}}', `{"agent": {"a": {\n\t"description": "d", // mine\n\t"tools": {\n${switches((name) => `\t\t"${name}": false,\n`).join('')}\t\t"*_*": false\n\t}\n}}}`],
  ['fx', '.fx/agents/a/profile.json', pathRead, '{"description":"d","tools":["*","!shell"]}', '{"description":"d","tools":["read_file"], "mcp_servers": []}'],
  ['Kiro', '.kiro/agents/a.json', call('read', { path: 'x.txt' }), '{\n  "name": "a",\n  "tools": [\n    "fs_read",\n    "shell"\n  ]\n}\n', '{\n  "name": "a",\n  "tools": [\n    "fs_read"\n  ]\n}\n'],
  ['Codex', '.codex/agents/a.toml', call('read_file', { file_path: 'x.txt' }), `# mine\nname = "a"\ndescription = "d"\ndeveloper_instructions = '''\nsandbox_mode = "x"\n'''\nsandbox_mode = 'workspace-write' # why\n`, `# mine\nname = "a"\nweb_search = "disabled"\ndescription = "d"\ndeveloper_instructions = '''\nsandbox_mode = "x"\n'''\nsandbox_mode = "read-only" # why\n`],
])('%s: only the tools change, and once', async (_, path, reply, before, after) => {
  const { workspace, tighten, receipt } = await afterRun({ [path]: before }, [reply]);
  expect(receipt).toMatchObject({ status: 'done', denials: [] });
  const { code, stdout, stderr } = await tighten('--write');
  expect([code, workspace.read(path), stdout + stderr]).toEqual([0, after, expect.stringContaining('Nothing widens.')]);
  expect((await tighten('--json')).json()).toMatchObject({ diff: '', removed: [] });
});
