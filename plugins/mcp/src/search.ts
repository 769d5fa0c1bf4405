import type { Run, Tool } from '@troupejs/core';
import { oneLine } from '@troupejs/kit/text';
import { perConversation } from '@troupejs/kit/tools';

const MOST_MATCHES = 8;
const MOST_NAMES_SHOWN = 200;

const found = perConversation(() => new Set<string>());

export function wasFound(run: Run, name: string): boolean {
  return found(run.conversation).has(name);
}

/** No agent's file has to name it, because it shows only tools that the agent has been granted. */
export const searchTool: Tool<{ query: string }> = {
  name: 'search_mcp_tools',
  description:
    'Finds MCP tools that you have but that are not listed yet. The best matches join your tools from the next turn.',
  parameters: {
    type: 'object',
    properties: { query: { type: 'string', description: 'A few keywords, or the names of tools.' } },
    required: ['query'],
  },
  can: [],
  implied: true,
  briefing: ({ tools }) => `Servers: ${[...new Set(tools.flatMap(({ mcp }) => mcp?.server ?? []))].join(', ')}.`,
  run: ({ query }, { run }) => search(query, run),
};

function search(query: string, run: Run): string {
  const tools = run.tools.filter(({ mcp }) => mcp);
  const words = query.toLowerCase().match(/[\p{L}\p{N}_-]+/gu) ?? [];
  const matches = tools
    .map((tool) => ({ tool, score: scoreOf(tool, words) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_MATCHES);
  for (const { tool } of matches) found(run.conversation).add(tool.name);
  run.refreshTools();
  const names = tools.slice(0, MOST_NAMES_SHOWN).map(({ name }) => name);
  const lines =
    matches.length > 0
      ? ['You can now call:', ...matches.map(({ tool }) => `- ${tool.name}: ${oneLine(tool.description, 200)}`)]
      : [`Nothing matches. Search by name; here are ${names.length} of ${tools.length}:`, names.join(', ')];
  return lines.join('\n');
}

function scoreOf({ name, description, mcp }: Tool, words: readonly string[]): number {
  const [whole, own, text] = [name.toLowerCase(), mcp?.tool.toLowerCase(), description.toLowerCase()];
  const scores = words.map((word) =>
    word === whole || word === own ? 10 : 3 * Number(whole.includes(word)) + Number(text.includes(word)),
  );
  return scores.reduce((sum, score) => sum + score, 0);
}
