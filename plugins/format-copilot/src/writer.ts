import type { AgentWriter } from '@troupejs/kit/contracts';
import { spellingsOf, withFrontmatter } from '@troupejs/kit/formats';
import { foldersOf } from './setup.ts';

/**
 * What to write, and the tools that an agent must have for it. A shared alias comes first, and is written only when
 * the agent has all of it. The rest are VS Code's names for single tools, which GitHub ignores.
 */
export const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  read: ['readFile'],
  search: ['textSearch', 'fileSearch'],
  edit: ['createFile', 'editFiles'],
  execute: ['runInTerminal'],
  web: ['fetch', 'webSearch'],
  agent: ['runSubagent'],
  todo: ['todos'],
  'read/problems': ['problems'],
  'search/textSearch': ['textSearch'],
  'search/fileSearch': ['fileSearch'],
  'search/listDirectory': ['listDirectory'],
  'search/usages': ['usages'],
  'edit/createFile': ['createFile'],
  'web/fetch': ['fetch'],
  'vscode/askQuestions': ['askQuestions'],
};

export const writer: AgentWriter = {
  format: 'copilot',
  folders: foldersOf,
  choices: [...new Set(Object.values(SPELLINGS).flat())],
  alsoGrants: { editFiles: ['write'] },
  async files({ name, description, mode, prompt, tools, servers, model }) {
    const mcp = servers.flatMap((server) => (server.tools ?? ['*']).map((tool) => `${server.name}/${tool}`));
    const fields = {
      name,
      description,
      tools: tools === 'all' ? undefined : [...spell(tools), ...mcp],
      model: spellingsOf(model).bare,
      'user-invocable': mode === 'subagent' ? false : undefined,
      'disable-model-invocation': mode === 'primary' ? true : undefined,
    };
    return [{ path: `agents/${name}.agent.md`, text: await withFrontmatter(fields, prompt) }];
  },
};

function spell(tools: readonly string[]): string[] {
  const left = new Set(tools);
  return Object.entries(SPELLINGS).flatMap(([spelling, needed]) => {
    if (!needed.every((tool) => left.has(tool))) return [];
    for (const tool of needed) left.delete(tool);
    return spelling;
  });
}
