import { alias, defineVocabulary } from '@troupejs/kit/formats';

/** The names by which prompts refer to tools, as in `#tool:readFile`. */
export const vocabulary = defineVocabulary({
  mcpName: 'mcp_{server}_{tool}',
  aliases: [
    alias('readFile', 'read', { filePath: 'path', offset: 'offset', limit: 'limit' }),
    alias('listDirectory', 'list', { path: 'path' }),
    alias('fileSearch', 'glob', { query: 'pattern', path: 'path' }),
    alias('textSearch', 'grep', { query: 'pattern', includePattern: 'glob', path: 'path' }),
    alias('usages', 'usages', { filePath: 'path', line: 'line', symbolName: 'symbol' }),
    alias('problems', 'diagnostics', { filePath: 'path' }),
    alias('createFile', 'write', { filePath: 'path', content: 'content' }),
    alias('editFiles', 'edit', {
      filePath: 'path',
      oldString: { to: 'old_string', required: true },
      newString: { to: 'new_string', required: true },
      replaceAll: 'replace_all',
    }),
    alias('runInTerminal', 'shell', { command: 'command', isBackground: 'background' }),
    alias('getTerminalOutput', 'job_output', { id: 'id' }),
    alias('killTerminal', 'job_kill', { id: 'id' }),
    alias('fetch', 'web_fetch', { url: 'url' }),
    alias('webSearch', 'web_search', { query: 'query' }),
    alias('runSubagent', 'delegate', { agentName: 'agent', prompt: 'prompt' }),
    alias('todos', 'todo_write', { todos: 'todos' }),
    alias('askQuestions', 'ask_user', { questions: 'questions' }),
  ],
  keeps: ['skill'],
});
