import type { Narrower } from '@troupejs/kit/contracts';
import { narrowList, type ListSpelling } from '@troupejs/kit/narrowing';
import { KEYS } from './agent.ts';
import { localToolsIn, serverIn } from './tools.ts';
import { TOOLS } from './vocabulary.ts';

const SPELLING: ListSpelling = {
  table: TOOLS,
  toolsIn: (entry, names) => (serverIn(entry) ? [] : localToolsIn(entry, names)),
  mcp: {
    isEntry: (entry) => serverIn(entry) !== undefined,
    spell: (server, tool) => (tool === undefined ? `@${server}` : `@${server}/${tool}`),
  },
};

export const narrower: Narrower = {
  keys: KEYS,
  limit: 'In Kiro, skills go only with their "resources".',
  propose(request) {
    const written = request.valueAt('tools');
    // Without a list it has no tool, and so nothing to lose.
    if (written === undefined) return [];
    return [[{ path: ['tools'], value: narrowList(written, request, SPELLING) }]];
  },
};
