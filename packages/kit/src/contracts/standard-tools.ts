export interface Replacement {
  readonly old_string: string;
  readonly new_string: string;
  readonly replace_all?: boolean;
}

/** A symbol in a file. `line` and `column` start at 1; `symbol` finds the column on that line. */
export interface CodePosition {
  readonly path: string;
  readonly line: number;
  readonly symbol?: string;
  readonly column?: number;
}

export interface Todo {
  readonly content: string;
  readonly status: 'pending' | 'in_progress' | 'completed' | 'cancelled';
}

export interface Question {
  readonly question: string;
  readonly options?: readonly { readonly label: string; readonly description?: string }[];
  readonly multiple?: boolean;
}

/**
 * The canonical names and inputs of the first-party tools: what a format's vocabulary translates into.
 * A tool's own schema may leave out the fields that exist for one format's sake.
 */
export interface StandardTools {
  read: { path: string; offset?: number; limit?: number; files_only?: boolean };
  write: { path: string; content: string };
  edit: { path: string } & (Replacement | { edits: readonly Replacement[] });
  /** `insert` puts a new cell after `cell`, or first. A cell without an id is `cell-N`, from 0. */
  notebook_edit: {
    path: string;
    cell?: string;
    source?: string;
    cell_type?: 'code' | 'markdown';
    action?: 'replace' | 'insert' | 'delete';
  };
  patch: { patch: string };
  delete: { path: string };
  list: { path?: string; ignore?: readonly string[] };
  glob: { pattern: string; path?: string; count?: boolean };
  find_path: { query: string };
  grep: {
    pattern: string;
    path?: string;
    glob?: string;
    type?: string;
    literal?: boolean;
    ignore_case?: boolean;
    multiline?: boolean;
    output?: 'content' | 'files' | 'count';
    line_numbers?: boolean;
    context?: number;
    before?: number;
    after?: number;
    limit?: number;
    offset?: number;
  };
  /** After `yield_ms` a command that still runs becomes a job. `clean` skips the shell's start-up files. */
  shell: {
    command: string;
    cwd?: string;
    timeout_ms?: number;
    background?: boolean;
    yield_ms?: number;
    clean?: boolean;
  };
  job_output: { id: string; wait_ms?: number };
  job_kill: { id: string; force?: boolean };
  web_fetch: { url: string; format?: 'markdown' | 'text' | 'html'; timeout_ms?: number };
  web_search: { query: string; allowed_domains?: readonly string[]; blocked_domains?: readonly string[] };
  definition: CodePosition;
  usages: CodePosition;
  hover: CodePosition;
  diagnostics: { path: string };
  rename: CodePosition & { new_name: string };
  todo_write: { todos: readonly Todo[] };
  todo_read: Record<string, never>;
  ask_user: { questions: readonly Question[] };
  plan: { plan: string };
  skill: { name: string; resource?: string; args?: string };
  /** A `name` that exists continues that child. `instructions` join a new child's prompt. */
  delegate: {
    prompt: string;
    agent?: string;
    name?: string;
    model?: string;
    effort?: string;
    background?: boolean;
    instructions?: string;
  };
}

export type StandardTool = keyof StandardTools;

// prettier-ignore
export const STANDARD_TOOLS: readonly StandardTool[] = [
  'read', 'write', 'edit', 'notebook_edit', 'patch', 'delete', 'list', 'glob', 'find_path', 'grep',
  'shell', 'job_output', 'job_kill',
  'web_fetch', 'web_search',
  'definition', 'usages', 'hover', 'diagnostics', 'rename',
  'todo_write', 'todo_read', 'ask_user', 'plan', 'skill', 'delegate',
];
