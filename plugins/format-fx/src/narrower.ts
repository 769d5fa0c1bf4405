import type { FieldChange, Narrower } from '@troupejs/kit/contracts';
import { narrowList } from '@troupejs/kit/narrowing';
import { TOOLS } from './vocabulary.ts';

export const narrower: Narrower = {
  limit: 'fx grants an MCP server only as a whole.',
  propose(request) {
    // A removal has nothing left to remove from.
    const list = narrowList(request.valueAt('tools'), request, { table: TOOLS }).filter((entry) => entry[0] !== '!');
    const tools: FieldChange = { path: ['tools'], value: list };
    const servers = [...new Set(request.needs.mcp.map(({ server }) => server))];
    // Named servers are more than a starter without them would have handed down, so the second way leaves them be.
    return [[tools, { path: ['mcp_servers'], value: servers }], [tools]];
  },
};
