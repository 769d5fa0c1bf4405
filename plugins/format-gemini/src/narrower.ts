import type { Narrower } from '@troupejs/kit/contracts';
import { narrowList, type ListSpelling } from '@troupejs/kit/narrowing';
import { KEYS } from './agent.ts';
import { TOOLS } from './vocabulary.ts';

const SPELLING: ListSpelling = {
  table: TOOLS,
  mcp: { isEntry: (entry) => /^mcp_/i.test(entry), spell: (server, tool = '*') => `mcp_${server}_${tool}` },
  needsATool: true,
};

export const narrower: Narrower = {
  keys: KEYS,
  limit: 'In Gemini CLI a list is never empty, and a server under "mcp_servers" goes only with that key.',
  propose: (request) => [[{ path: ['tools'], value: narrowList(request.valueAt('tools'), request, SPELLING) }]],
};
