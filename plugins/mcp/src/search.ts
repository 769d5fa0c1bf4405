import type { Run, Tool } from '@troupejs/core';
import { oneLine } from '@troupejs/kit/text';

const MOST_MATCHES = 8;
const MOST_NAMES_SHOWN = 200;

/** No agent's file has to name it, because it shows only tools that the agent has been granted. */
export const searchTool: Tool<{ query: string }> = {
  name: 'search_mcp_tools',
  description:
    'Finds MCP tools that you have but that are not listed, and gives their schemas. Call one with call_mcp_tool.',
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
  const names = tools.slice(0, MOST_NAMES_SHOWN).map(({ name }) => name);
  const lines =
    matches.length > 0
      ? ['Call these with call_mcp_tool:', ...matches.map(({ tool }) => describe(tool))]
      : [`Nothing matches. Search by name; here are ${names.length} of ${tools.length}:`, names.join(', ')];
  return lines.join('\n');
}

function describe({ name, description, parameters }: Tool): string {
  return `- ${name}: ${oneLine(description, 2000)}\n  Arguments: ${JSON.stringify(parameters)}`;
}

function scoreOf({ name, description, mcp }: Tool, words: readonly string[]): number {
  const [whole, own, text] = [name.toLowerCase(), mcp?.tool.toLowerCase(), description.toLowerCase()];
  const scores = words.map((word) =>
    word === whole || word === own ? 10 : 3 * Number(whole.includes(word)) + Number(text.includes(word)),
  );
  return scores.reduce((sum, score) => sum + score, 0);
}
