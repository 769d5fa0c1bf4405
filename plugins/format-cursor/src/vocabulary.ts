import { alias, defineVocabulary, schemaOf } from '@troupejs/kit/formats';

export const vocabulary = defineVocabulary({
  mcpName: 'mcp_{server}_{tool}',
  aliases: [
    alias('Read', 'read', { path: 'path', offset: 'offset', limit: 'limit' }),
    alias('LS', 'list', { target_directory: 'path' }),
    alias('Glob', 'glob', { glob_pattern: 'pattern', target_directory: 'path' }),
    alias('Grep', 'grep', { pattern: 'pattern', path: 'path', glob: 'glob' }),
    alias('ReadLints', 'diagnostics', { path: 'path' }),
    alias('Write', 'write', { path: 'path', contents: 'content' }),
    alias('StrReplace', 'edit', {
      path: 'path',
      old_string: { to: 'old_string', required: true },
      new_string: { to: 'new_string', required: true },
      replace_all: 'replace_all',
    }),
    alias('Delete', 'delete', { path: 'path' }),
    alias('Shell', 'shell', { command: 'command', working_directory: 'cwd', is_background: 'background' }),
    alias('WebSearch', 'web_search', { search_term: 'query' }),
    alias('WebFetch', 'web_fetch', { url: 'url' }),
    alias('TodoWrite', 'todo_write', { todos: 'todos' }),
    alias('Task', 'delegate', {
      description: { schema: schemaOf('string', 'The task in a few words.') },
      prompt: 'prompt',
      subagent_type: 'agent',
    }),
  ],
  keeps: ['job_output', 'job_kill', 'skill'],
});
