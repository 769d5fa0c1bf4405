import type { ToolAlias } from '@troupejs/core';
import { alias, callTo, codeNavigation, defineVocabulary, type ToolTable } from '@troupejs/kit/formats';
import { objectSchema } from '@troupejs/kit/tools';

const text = { type: 'string' };

const write: ToolAlias = {
  name: 'write',
  tools: ['write', 'edit'],
  description:
    'Changes a file. "create" writes file_text as the whole file, and "str_replace" replaces one exact, unique passage. Read an existing file first.',
  parameters: () =>
    objectSchema(
      { command: { type: 'string', enum: ['create', 'str_replace'] }, path: text },
      { file_text: text, old_str: text, new_str: text },
    ),
  translate(input) {
    const { command, path, file_text, old_str, new_str } = input as { path: string } & Partial<Record<string, string>>;
    if (command === 'create' && file_text !== undefined) return callTo('write', { path, content: file_text });
    if (command === 'str_replace' && old_str !== undefined && new_str !== undefined) {
      return callTo('edit', { path, old_string: old_str, new_string: new_str });
    }
    throw new Error('"create" needs file_text, and "str_replace" needs old_str and new_str.');
  },
  express(tool, input) {
    const { path, content, old_string, new_string } = input as Partial<Record<string, string>>;
    const parts = {
      command: tool === 'write' ? 'create' : 'str_replace',
      path,
      file_text: content,
      old_str: old_string,
      new_str: new_string,
    };
    return Object.fromEntries(Object.entries(parts).filter(([, value]) => value !== undefined));
  },
};

export const vocabulary = defineVocabulary({
  mcpName: '{server}___{tool}',
  aliases: [
    alias('read', 'read', { path: 'path', offset: 'offset', limit: 'limit' }),
    write,
    alias('shell', 'shell', { command: 'command', working_dir: 'cwd' }),
    alias('glob', 'glob', { pattern: 'pattern', path: 'path' }),
    alias('grep', 'grep', { pattern: 'pattern', path: 'path', include: 'glob' }),
    alias('web_search', 'web_search', { query: 'query' }),
    alias('web_fetch', 'web_fetch', { url: 'url' }),
    alias('subagent', 'delegate', { agent_name: { to: 'agent', required: true }, query: 'prompt' }),
    alias('todo', 'todo_write', { todos: 'todos' }),
    codeNavigation('code'),
  ],
  keeps: ['skill'],
});

/** The older name of each tool, which its hooks still go by. */
export const INTERNAL_NAMES = new Map(
  Object.entries({
    read: 'fs_read',
    write: 'fs_write',
    shell: 'execute_bash',
    subagent: 'use_subagent',
    todo: 'todo_list',
  }),
);

const WITHOUT_COUNTERPART = [
  'aws',
  'use_aws',
  'introspect',
  'knowledge',
  'thinking',
  'report',
  'report_issue',
  'delegate',
];

export const TOOLS: ToolTable = Object.fromEntries([
  ...WITHOUT_COUNTERPART.map((name) => [name, []]),
  ...vocabulary.aliases.flatMap(({ name, tools }) =>
    [name, INTERNAL_NAMES.get(name) ?? name].map((each) => [each, tools]),
  ),
]);
