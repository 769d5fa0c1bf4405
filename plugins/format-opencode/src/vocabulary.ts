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

const todo = objectSchema(
  {
    content: schemaOf('string', 'The task.'),
    status: { type: 'string', enum: ['pending', 'in_progress', 'completed', 'cancelled'] },
  },
  { priority: { type: 'string', enum: ['high', 'medium', 'low'] }, id: { type: 'string' } },
);

export const vocabulary = defineVocabulary({
  mcpName: '{server}_{tool}',
  aliases: [
    alias('bash', 'shell', {
      command: 'command',
      timeout: 'timeout_ms',
      workdir: 'cwd',
      description: { schema: schemaOf('string', 'What the command does, in a few words.') },
    }),
    alias('read', 'read', { filePath: 'path', offset: 'offset', limit: 'limit' }),
    alias('write', 'write', { filePath: 'path', content: 'content' }),
    alias('edit', 'edit', {
      filePath: 'path',
      oldString: { to: 'old_string', required: true },
      newString: { to: 'new_string', required: true },
      replaceAll: 'replace_all',
    }),
    alias('list', 'list', { path: 'path', ignore: { to: 'ignore', schema: listSchema({ type: 'string' }) } }),
    alias('glob', 'glob', { pattern: 'pattern', path: 'path' }),
    alias('grep', 'grep', { pattern: 'pattern', path: 'path', include: 'glob' }),
    alias(
      'webfetch',
      'web_fetch',
      {
        url: 'url',
        format: { to: 'format', values: { markdown: 'markdown', text: 'text', html: 'html' } },
        timeout: { schema: schemaOf('integer', 'In seconds.') },
      },
      { adjust: (input, { timeout }) => (timeout ? { ...input, timeout_ms: Number(timeout) * 1000 } : input) },
    ),
    alias(
      'task',
      'delegate',
      {
        subagent_type: { to: 'agent', required: true },
        description: { schema: schemaOf('string', 'The task in a few words.'), required: true },
        prompt: { to: 'prompt', required: false },
        task_id: { to: 'name', schema: schemaOf('string', 'Continues the earlier subagent of this name.') },
      },
      { adjust: (input, { description }) => ({ ...input, prompt: input.prompt || String(description) }) },
    ),
    alias(
      'todowrite',
      'todo_write',
      { todos: { to: 'todos', schema: listSchema(todo) } },
      { adjust: ({ todos }) => ({ todos: todos.map(({ content, status }) => ({ content, status })) }) },
    ),
    alias('todoread', 'todo_read', {}),
    alias('patch', 'patch', { patchText: 'patch' }),
    alias('websearch', 'web_search', { query: 'query' }),
    alias('skill', 'skill', { name: 'name', resource: 'resource' }),
    alias('question', 'ask_user', {
      questions: {
        to: 'questions',
        schema: questionsSchema({ header: { type: 'string' }, multiple: { type: 'boolean' } }),
      },
    }),
    codeNavigation('lsp'),
  ],
});

/** The tools that an agent is offered, by their own names. */
export const OFFERED: ToolTable = Object.fromEntries(vocabulary.aliases.map(({ name, tools }) => [name, tools]));

export const TOOLS: ToolTable = { ...OFFERED, apply_patch: ['patch'], multiedit: [], codesearch: [], batch: [] };
