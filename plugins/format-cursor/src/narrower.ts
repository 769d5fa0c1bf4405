import type { Narrower } from '@troupejs/kit/contracts';
import { KEYS } from './agent.ts';

const CHANGING = ['write', 'edit', 'delete', 'shell'];

export const narrower: Narrower = {
  keys: KEYS,
  limit: 'Cursor has no list of tools. Its only limit is "readonly", which also asks before each command and MCP call.',
  propose({ needs }) {
    const onlyReads = needs.mcp.length === 0 && !needs.tools.some((tool) => CHANGING.includes(tool));
    return onlyReads ? [[{ path: ['readonly'], value: true }]] : [];
  },
};
