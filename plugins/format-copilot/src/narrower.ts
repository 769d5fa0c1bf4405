import type { Narrower } from '@troupejs/kit/contracts';
import { alsoNeeding, narrowList, type ListSpelling } from '@troupejs/kit/narrowing';
import { KEYS } from './agent.ts';
import { SETS, TOOLS, withoutSet } from './tool-table.ts';
import { SPELLINGS } from './writer.ts';

const writes = Object.fromEntries(Object.keys(SPELLINGS).map((name) => [name, TOOLS[withoutSet(name)] ?? []]));

export const narrower: Narrower = {
  keys: KEYS,
  limit: 'Copilot grants some tools only together.',
  propose(given) {
    // Alone, `createFile` cannot replace a file, which the runs may have done.
    const request = alsoNeeding(given, ['write'], ['edit']);
    const spelling: ListSpelling = {
      table: TOOLS,
      writes,
      toolsIn: (entry, names) => names.find(withoutSet(entry))?.tools,
      mcp: {
        isEntry: (entry) => request.servers.includes(entry) || (entry.includes('/') && !SETS.test(entry)),
        spell: (server, tool = '*') => `${server}/${tool}`,
      },
    };
    return [[{ path: ['tools'], value: narrowList(request.valueAt('tools'), request, spelling) }]];
  },
};
