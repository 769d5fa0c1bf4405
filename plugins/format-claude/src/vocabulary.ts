import {
  alias,
  codeNavigation,
  defineVocabulary,
  listSchema,
  questionsSchema,
  schemaOf,
  type ToolTable,
} from '@troupejs/kit/formats';
import { objectSchema } from '@troupejs/kit/tools';

const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 600_000;

const todo = objectSchema(
  {
    content: schemaOf('string', 'The task.'),
    status: { type: 'string', enum: ['pending', 'in_progress', 'completed'] },
  },
  { activeForm: schemaOf('string', 'The task as it reads while under way.') },
);

export const vocabulary = defineVocabulary({
  aliases: [
    alias('Read', 'read', { file_path: 'path', offset: 'offset', limit: 'limit' }),
    alias('Write', 'write', { file_path: 'path', content: 'content' }),
    alias('Edit', 'edit', {
      file_path: 'path',
      old_string: { to: 'old_string', required: true },
      new_string: { to: 'new_string', required: true },
      replace_all: 'replace_all',
    }),
    alias('NotebookEdit', 'notebook_edit', {
      notebook_path: 'path',
      cell_id: 'cell',
      new_source: 'source',
      cell_type: 'cell_type',
      edit_mode: 'action',
    }),
    alias(
      'Bash',
      'shell',
      {
        command: 'command',
        timeout: {
          to: 'timeout_ms',
          schema: schemaOf('integer', `In milliseconds. Default ${DEFAULT_TIMEOUT_MS}, at most ${LONGEST_TIMEOUT_MS}.`),
        },
        description: { schema: schemaOf('string', 'What the command does, in a few words.') },
        run_in_background: 'background',
      },
      {
        adjust: (input) =>
          input.background
            ? input
            : { ...input, timeout_ms: Math.min(input.timeout_ms || DEFAULT_TIMEOUT_MS, LONGEST_TIMEOUT_MS) },
      },
    ),
    alias('BashOutput', 'job_output', { bash_id: 'id' }),
    alias('KillShell', 'job_kill', { shell_id: 'id' }),
    alias('Glob', 'glob', { pattern: 'pattern', path: 'path' }),
    alias(
      'Grep',
      'grep',
      {
        pattern: 'pattern',
        path: 'path',
        glob: 'glob',
        type: { to: 'type', schema: schemaOf('string', 'A file type, such as js or py.') },
        output_mode: {
          to: 'output',
          values: { content: 'content', files_with_matches: 'files', count: 'count' },
          schema: { description: 'Default: files_with_matches.' },
        },
        '-i': { to: 'ignore_case', schema: schemaOf('boolean', 'Ignore letter case.') },
        '-n': { to: 'line_numbers', schema: schemaOf('boolean', 'Show line numbers.') },
        '-A': { to: 'after', schema: schemaOf('integer', 'Lines to show after a match.') },
        '-B': { to: 'before', schema: schemaOf('integer', 'Lines to show before a match.') },
        '-C': { to: 'context', schema: schemaOf('integer', 'Lines to show around a match.') },
        head_limit: { to: 'limit', schema: schemaOf('integer', 'The most results to return.') },
        multiline: { to: 'multiline', schema: schemaOf('boolean', 'Let a match span lines.') },
      },
      { defaults: { output: 'files' } },
    ),
    alias('LS', 'list', { path: 'path', ignore: { to: 'ignore', schema: listSchema({ type: 'string' }) } }),
    alias('Plan', 'plan', { plan: 'plan' }),
    alias('WebSearch', 'web_search', {
      query: 'query',
      allowed_domains: 'allowed_domains',
      blocked_domains: 'blocked_domains',
    }),
    alias('WebFetch', 'web_fetch', {
      url: 'url',
      prompt: { schema: schemaOf('string', 'What you want from the page.') },
    }),
    alias('Agent', 'delegate', {
      description: { schema: schemaOf('string', 'The task in a few words.') },
      prompt: 'prompt',
      subagent_type: 'agent',
      model: 'model',
      run_in_background: 'background',
    }),
    alias(
      'TodoWrite',
      'todo_write',
      { todos: { to: 'todos', schema: listSchema(todo) } },
      { adjust: ({ todos }) => ({ todos: todos.map(({ content, status }) => ({ content, status })) }) },
    ),
    alias(
      'AskUserQuestion',
      'ask_user',
      {
        questions: {
          to: 'questions',
          schema: questionsSchema({ header: { type: 'string' }, multiSelect: { type: 'boolean' } }),
        },
      },
      {
        adjust: ({ questions }) => ({
          questions: questions.map((each) => ({
            question: each.question,
            options: each.options,
            multiple: Reflect.get(each, 'multiSelect') === true,
          })),
        }),
      },
    ),
    alias('Skill', 'skill', { skill: 'name', args: 'args', resource: 'resource' }),
    codeNavigation('LSP'),
  ],
});

/** Older and other spellings of a tool. */
export const SYNONYMS: Readonly<Record<string, string>> = {
  Task: 'Agent',
  MultiEdit: 'Edit',
  ReadFile: 'Read',
  KillBash: 'KillShell',
  TaskOutput: 'BashOutput',
  TaskStop: 'KillShell',
  TaskCreate: 'TodoWrite',
  TaskUpdate: 'TodoWrite',
};

// prettier-ignore
const WITHOUT_COUNTERPART = [
  'NotebookRead', 'PowerShell', 'Monitor', 'ToolSearch', 'TaskGet', 'TaskList', 'TodoRead', 'SendMessage',
  'EnterPlanMode', 'ExitPlanMode', 'SlashCommand', 'GetCurrentDate', 'MCPLookup',
];

const offered = Object.fromEntries(vocabulary.aliases.map(({ name, tools }) => [name, tools]));

export const TOOLS: ToolTable = {
  ...offered,
  ...Object.fromEntries(Object.entries(SYNONYMS).map(([name, usual]) => [name, offered[usual] ?? []])),
  ...Object.fromEntries(WITHOUT_COUNTERPART.map((name) => [name, []])),
};
