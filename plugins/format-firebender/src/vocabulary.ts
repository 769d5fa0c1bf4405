import type { ToolAlias } from '@troupejs/core';
import { alias, callTo, defineVocabulary, schemaOf, type ToolTable } from '@troupejs/kit/formats';
import { objectSchema } from '@troupejs/kit/tools';

const editFile: ToolAlias = {
  name: 'edit_file',
  tools: ['edit', 'write'],
  description:
    'Changes a file. Give old_string and new_string to replace one exact, unique passage, or content to create the file or replace all of it. Read an existing file first.',
  parameters: () =>
    objectSchema(
      { path: { type: 'string' } },
      { old_string: { type: 'string' }, new_string: { type: 'string' }, content: { type: 'string' } },
    ),
  translate(input) {
    const { path, old_string, new_string, content } = input as { path: string } & Partial<Record<string, string>>;
    if (content !== undefined && !old_string && !new_string) return callTo('write', { path, content });
    if (!content && old_string !== undefined && new_string !== undefined)
      return callTo('edit', { path, old_string, new_string });
    throw new Error('Give either old_string and new_string, or content.');
  },
};

const aliases = [
  alias('read_file', 'read', { path: 'path', offset: 'offset', limit: 'limit' }),
  alias('list_dir', 'list', { path: 'path' }),
  alias('grep_search', 'grep', { query: 'pattern', path: 'path', include: 'glob' }),
  alias('file_search', 'find_path', { query: 'query' }),
  alias('web_search', 'web_search', { query: 'query' }),
  editFile,
  alias('delete_file', 'delete', { path: 'path' }),
  alias('run_terminal_cmd', 'shell', { command: 'command', background: 'background' }),
];

export const GROUPS = {
  read: ['read', 'list', 'grep', 'find_path', 'glob', 'definition', 'usages', 'hover', 'diagnostics', 'web_search'],
  edit: ['edit', 'write', 'delete', 'rename', 'patch'],
  execution: ['shell', 'job_output', 'job_kill', 'skill'],
  other: ['ask_user', 'todo_write', 'todo_read'],
} as const;

export const vocabulary = defineVocabulary({
  mcpName: 'mcp_{server}_{tool}',
  aliases: [
    ...aliases,
    alias('task', 'delegate', {
      agent: { to: 'agent', schema: schemaOf('string', 'One of the listed agents.'), required: true },
      prompt: 'prompt',
    }),
  ],
  keeps: [...Object.values(GROUPS).flat(), 'web_fetch'],
});

/** No name stands for delegating, which only the main agent does. */
export const TOOLS: ToolTable = { ...Object.fromEntries(aliases.map(({ name, tools }) => [name, tools])), ...GROUPS };
