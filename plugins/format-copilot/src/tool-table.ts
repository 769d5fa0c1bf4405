import type { ToolTable } from '@troupejs/kit/formats';

const READ = ['read'];
const SEARCH = ['grep', 'glob'];
const EDIT = ['write', 'edit'];
const EXECUTE = ['shell', 'job_output', 'job_kill'];

/** The names that GitHub and VS Code share. Each grants only what it says. */
const ALIASES = {
  read: READ,
  search: SEARCH,
  edit: EDIT,
  execute: EXECUTE,
  web: ['web_fetch', 'web_search'],
  agent: ['delegate'],
  todo: ['todo_write'],
} satisfies ToolTable;

/** The sets in which VS Code files a tool, as in `search/codebase`. No MCP server goes by these names. */
export const SETS =
  /^(read|search|edit|execute|web|agent|todo|vscode|browser|runCommands|runTasks|runNotebooks|new)\//i;

/** `search/codebase` is `codebase`, and `search/*` is `search`. */
export function withoutSet(entry: string): string {
  return SETS.test(entry) ? entry.replace(/\/\*$/, '').replace(SETS, '') : entry;
}

// prettier-ignore
const WITHOUT_COUNTERPART = [
  'NotebookRead', 'NotebookEdit', 'editNotebook', 'runNotebooks', 'runNotebookCell', 'createJupyterNotebook',
  'getNotebookSummary', 'readNotebookCellOutput', 'createDirectory', 'rename', 'changes', 'searchResults', 'githubRepo',
  'runTasks', 'runTask', 'createAndRunTask', 'getTaskOutput', 'runTests', 'testFailure', 'terminalLastCommand',
  'terminalSelection', 'vscode', 'vscodeAPI', 'extensions', 'installExtension', 'new', 'newWorkspace', 'runCommand',
  'getProjectSetupInfo', 'openSimpleBrowser', 'browser', 'memory', 'think', 'activePullRequest', 'copilotCodingAgent',
];

// prettier-ignore
export const TOOLS: ToolTable = {
  ...Object.fromEntries(WITHOUT_COUNTERPART.map((name) => [name, []])),
  ...ALIASES,
  view: READ, readFile: READ, problems: ['diagnostics'],
  Grep: ['grep'], textSearch: ['grep'], Glob: ['glob'], fileSearch: ['glob'], findTestFiles: ['glob'],
  listDirectory: ['list'], usages: ['usages'], codebase: [...READ, ...SEARCH, 'list'],
  editFiles: EDIT, MultiEdit: ['edit'], Write: ['write'], createFile: ['write'],
  shell: EXECUTE, Bash: EXECUTE, powershell: EXECUTE, runCommands: EXECUTE, runInTerminal: EXECUTE,
  getTerminalOutput: ['job_output'], killTerminal: ['job_kill'],
  fetch: ['web_fetch'], WebFetch: ['web_fetch'], WebSearch: ['web_search'],
  'custom-agent': ['delegate'], Task: ['delegate'], runSubagent: ['delegate'],
  todos: ['todo_write'], TodoWrite: ['todo_write'], askQuestions: ['ask_user'],
};
