import type { Narrower } from '@troupejs/kit/contracts';
import { asText, narrowList, type ListSpelling } from '@troupejs/kit/narrowing';
import { plainMcpName } from '@troupejs/kit/powers';
import { KEYS } from './agent.ts';
import { TOOLS } from './vocabulary.ts';

const SPELLING: ListSpelling = {
  table: TOOLS,
  mcp: {
    isEntry: (entry) => /^mcp_/i.test(entry),
    spell: (server, tool) => tool && `mcp_${plainMcpName(server)}_${tool}`,
  },
  needsATool: true,
};

export const narrower: Narrower = {
  keys: KEYS,
  limit: 'In Firebender the main agent always delegates, a list is never empty, and some tools come only in a group.',
  propose(request) {
    const written = request.valueAt('tools');
    return [[{ path: ['tools'], value: asText(narrowList(written, request, SPELLING), written) }]];
  },
};
