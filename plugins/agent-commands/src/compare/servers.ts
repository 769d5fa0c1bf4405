import type { Capability } from '@troupejs/core';
import { asItRuns, mcpToolsBeyond } from '@troupejs/kit/powers';
import type { Side } from './side.ts';

/** In words, the MCP servers and tools that one side has and the other lacks. */
export async function serversBeyond(mine: Side, theirs: Side, theyCan: readonly Capability[]): Promise<string[]> {
  const gains = await mcpToolsBeyond(
    { agent: asItRuns(mine.agent), services: mine.runtime },
    { agent: asItRuns(theirs.agent), services: theirs.runtime },
  );
  const words = gains.flatMap(({ server, isNewServer, isOpenEnded, tools }) => {
    // That it gains `mcp` at all is said elsewhere, and covers the servers that only a user's own configuration defines.
    if (server === undefined) return theyCan.includes('mcp') ? tools : [];
    if (isNewServer) return `the MCP server ${server}`;
    return isOpenEnded ? `every tool of the MCP server ${server}` : tools;
  });
  return [...new Set(words)];
}
