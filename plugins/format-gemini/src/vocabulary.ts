import type { Todo } from '@troupejs/kit/contracts';
import { alias, defineVocabulary, listSchema, questionsSchema, schemaOf, type ToolTable } from '@troupejs/kit/formats';
import { objectSchema } from '@troupejs/kit/tools';

const todo = objectSchema({
  description: schemaOf('string', 'The task.'),
  status: { type: 'string', enum: ['pending', 'in_progress', 'completed', 'cancelled'] },
});

const aliases = [
  alias(
    'read_file',
    'read',
    {
      file_path: 'path',
      offset: { to: 'offset', schema: schemaOf('integer', 'The first line, from 0.') },
      limit: 'limit',
    },
    { adjust: (input) => (input.offset === undefined ? input : { ...input, offset: input.offset + 1 }) },
  ),
  alias('list_directory', 'list', { dir_path: 'path' }),
  alias('glob', 'glob', { pattern: 'pattern', path: 'path' }),
  alias('grep_search', 'grep', { pattern: 'pattern', path: 'path', include: 'glob' }),
  alias('write_file', 'write', { file_path: 'path', content: 'content' }),
  alias('replace', 'edit', {
    file_path: 'path',
    instruction: { schema: schemaOf('string', 'What the change is for.') },
    old_string: { to: 'old_string', required: true },
    new_string: { to: 'new_string', required: true },
    allow_multiple: 'replace_all',
  }),
  alias('run_shell_command', 'shell', {
    command: 'command',
    description: { schema: schemaOf('string', 'What the command does, in a few words.') },
    dir_path: 'cwd',
    is_background: 'background',
  }),
  alias('web_fetch', 'web_fetch', {
    url: 'url',
    prompt: { schema: schemaOf('string', 'What you want from the page.') },
  }),
  alias('google_web_search', 'web_search', { query: 'query' }),
  alias(
    'write_todos',
    'todo_write',
    { todos: { schema: listSchema(todo), required: true } },
    {
      adjust: (_, { todos }) => ({
        todos: (todos as { description: string; status: Todo['status'] }[]).map(({ description, status }) => ({
          content: description,
          status,
        })),
      }),
    },
  ),
  alias('ask_user', 'ask_user', { questions: { to: 'questions', schema: questionsSchema() } }),
  alias('activate_skill', 'skill', { name: 'name', resource: 'resource' }),
];

export const vocabulary = defineVocabulary({
  mcpName: 'mcp_{server}_{tool}',
  aliases,
  keeps: ['job_output', 'job_kill'],
});

export const TOOLS: ToolTable = {
  ...Object.fromEntries(aliases.map(({ name, tools }) => [name, tools])),
  run_shell_command: ['shell', 'job_output', 'job_kill'],
  read_many_files: ['read'],
  search_file_content: ['grep'],
  // These have no counterpart here.
  ...Object.fromEntries(
    ['save_memory', 'get_internal_docs', 'enter_plan_mode', 'exit_plan_mode'].map((name) => [name, []]),
  ),
};
