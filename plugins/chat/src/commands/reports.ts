import { mcpStatusSlot, type McpServerStatus } from '@troupejs/kit/contracts';
import { formatCost, formatTokens, plural } from '@troupejs/kit/text';
import type { Chat } from '../chat.ts';
import { dotted } from '../terminal/layout.ts';
import { paragraph } from '../views/blocks.ts';

export function showCost({ tab: { meter, transcript }, theme }: Chat): void {
  const rows = [...meter.byModel].flatMap(([model, { input, cached, output, costUsd }]) => {
    const tokens = [`${formatTokens(input)} in (${formatTokens(cached)} cached)`, `${formatTokens(output)} out`];
    return `${theme.line(model)}  ${theme.dim(dotted([...tokens, formatCost(costUsd)]))}`;
  });
  if (meter.earlierUsd > 0) rows.push(`Before it was resumed  ${theme.dim(formatCost(meter.earlierUsd))}`);
  transcript.add(paragraph([theme.bold(`Cost, subagents included: ${meter.cost}`), ...rows]));
}

export async function showServers({ runtime, tab: { transcript }, theme }: Chat): Promise<void> {
  const status = runtime.find(mcpStatusSlot);
  if (!status) return transcript.tell('info', 'MCP needs the plugin @troupejs/mcp.');
  const servers = await status.list();
  if (servers.length === 0) return transcript.tell('info', 'No MCP server is configured. Add one under "mcpServers".');
  const linesOf = ({ name, state, target, tools, problem, origin }: McpServerStatus): string[] => {
    const paint = state === 'ready' ? theme.green : problem ? theme.yellow : theme.dim;
    const facts = dotted([theme.line(target), origin.path && theme.path(origin.path)]);
    return [
      `${theme.bold(theme.line(name))}  ${paint(state)}  ${theme.dim(facts)}`,
      ...(tools.length > 0 ? [theme.dim(`${plural(tools.length, 'tool')}: ${theme.line(tools.join(', '), 600)}`)] : []),
      ...(problem ? [theme.yellow(theme.plain(problem))] : []),
    ];
  };
  transcript.add(paragraph(servers.flatMap(linesOf)));
}
