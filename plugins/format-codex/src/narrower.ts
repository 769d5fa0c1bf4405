import { basename } from 'node:path';
import type { Narrower } from '@troupejs/kit/contracts';
import { unneededNames } from '@troupejs/kit/narrowing';

// The shell always stays, because Codex itself reads files with it.
export const narrower: Narrower = {
  limit: 'Codex has no list of tools. An agent in a file of its own can only be made read-only, or lose web search.',
  propose(request) {
    const { agent, needs } = request;
    // There, these keys would hold for every agent.
    if (basename(agent.source.path ?? '') === 'config.toml') return [];
    const unneeded = unneededNames(request);
    const onlyReads = unneeded.includes('apply_patch') && !needs.tools.includes('shell');
    return [
      [
        ...(onlyReads ? [{ path: ['sandbox_mode'], value: 'read-only' }] : []),
        ...(unneeded.includes('web_search') ? [{ path: ['web_search'], value: 'disabled' }] : []),
      ],
    ];
  },
};
