import { alias, defineVocabulary, questionsSchema, schemaOf, type ToolTable } from '@troupejs/kit/formats';
import { shell, subagent } from './requests.ts';

export const vocabulary = defineVocabulary({
  mcpName: 'mcp_{server}_{tool}',
  aliases: [
    alias(
      'read_file',
      'read',
      { path: 'path', start_line: 'offset', line_count: 'limit' },
      { defaults: { files_only: true }, description: 'Reads a text file as numbered lines, or an image.' },
    ),
    alias('glob_files', 'glob', {
      pattern: 'pattern',
      path: 'path',
      mode: { to: 'count', values: { matches: false, count: true } },
    }),
    alias(
      'grep_files',
      'grep',
      {
        pattern: { to: 'pattern', schema: schemaOf('string', 'Literal text, not a regular expression.') },
        path: 'path',
        include: 'glob',
        case_insensitive: { to: 'ignore_case', schema: { type: 'boolean' } },
        mode: { to: 'output', values: { matches: 'content', files_with_matches: 'files', count: 'count' } },
        head_limit: { to: 'limit', schema: schemaOf('integer', 'The most results to return.') },
        offset: { to: 'offset', schema: schemaOf('integer', 'Results to skip.') },
        context_lines: { to: 'context', schema: schemaOf('integer', 'Lines to show around a match.') },
      },
      { defaults: { literal: true }, description: 'Searches the contents of files for literal text.' },
    ),
    alias('write_file', 'write', { path: 'path', content: 'content' }),
    alias('edit_file', 'edit', {
      path: 'path',
      old_string: { to: 'old_string', required: true },
      new_string: { to: 'new_string', required: true },
    }),
    shell,
    subagent,
    alias('web_fetch', 'web_fetch', { url: 'url' }),
    alias('web_search', 'web_search', {
      query: 'query',
      allowed_domains: 'allowed_domains',
      blocked_domains: 'blocked_domains',
    }),
    alias('ask_user_question', 'ask_user', { questions: { to: 'questions', schema: questionsSchema() } }),
    alias('skill', 'skill', { location: 'name', resource: 'resource' }),
  ],
});

// prettier-ignore
const WITHOUT_COUNTERPART = [
  'install_skill', 'capability_search', 'mcp_select_tool', 'mcp_features', 'mcp_search_tools', 'toolbox', 'read_tool_result',
  'vision', 'list_files', 'delete_file', 'rename_file', 'copy_file', 'create_folder', 'file_info', 'open_file',
  'semantic_search', 'memory',
];

export const TOOLS: ToolTable = {
  ...Object.fromEntries(vocabulary.aliases.map(({ name, tools }) => [name, tools])),
  terminal: shell.tools,
  ...Object.fromEntries(WITHOUT_COUNTERPART.map((name) => [name, []])),
};
