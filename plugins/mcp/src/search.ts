import type { Middleware, Run, Tool, ToolResult, ToolSpec } from '@troupejs/core';
import { oneLine } from '@troupejs/kit/text';
import { perConversation } from '@troupejs/kit/tools';

const MOST_MATCHES = 8;
const MOST_NAMES_SHOWN = 200;

export const SEARCH_TOOL: ToolSpec = {
  name: 'search_mcp_tools',
  description:
    'Finds MCP tools that you have but that are not listed yet. The best matches join your tools from the next turn.',
  parameters: {
    type: 'object',
    properties: { query: { type: 'string', description: 'A few keywords, or the names of tools.' } },
    required: ['query'],
  },
};

const found = perConversation(() => new Set<string>());

export function wasFound(run: Run, name: string): boolean {
  return found(run.conversation).has(name);
}

/**
 * Middleware and not a tool, because no agent's file names it: it shows only tools that the agent has been granted,
 * and each of those still passes the checkpoint.
 */
export const toolSearch: Middleware = {
  name: 'mcp-tool-search',
  // Outside compaction, which counts the tools towards the prompt.
  order: 10,
  model(request, run, next) {
    if (request.purpose !== undefined || !isSearching(run)) return next(request);
    const servers = [...new Set(run.tools.flatMap(({ mcp }) => mcp?.server ?? []))];
    const description = `${SEARCH_TOOL.description} Servers: ${servers.join(', ')}.`;
    return next({ ...request, tools: [...request.tools, { ...SEARCH_TOOL, description }] });
  },
  async tool(call, run, next) {
    if (call.name !== SEARCH_TOOL.name || !isSearching(run)) return next(call);
    const { query } = call.input as { query?: unknown };
    if (typeof query !== 'string') throw new Error(`Invalid arguments for ${call.name}. Give "query" as text.`);
    run.emit({ type: 'tool-start', call, tool: call.name, effects: [] });
    return search(query, run);
  },
};

function isSearching(run: Run): boolean {
  return run.tools.some(({ mcp, unlisted, name }) => mcp && (unlisted || wasFound(run, name)));
}

function search(query: string, run: Run): ToolResult {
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
  return { content: [{ type: 'text', text: lines.join('\n') }] };
}

function scoreOf({ name, description, mcp }: Tool, words: readonly string[]): number {
  const [whole, own, text] = [name.toLowerCase(), mcp?.tool.toLowerCase(), description.toLowerCase()];
  const scores = words.map((word) =>
    word === whole || word === own ? 10 : 3 * Number(whole.includes(word)) + Number(text.includes(word)),
  );
  return scores.reduce((sum, score) => sum + score, 0);
}
