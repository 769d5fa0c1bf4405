import type { FieldChange, Narrower, NarrowingRequest } from '@troupejs/kit/contracts';
import { types } from '@troupejs/kit/formats';
import { alsoNeeding, asText, narrowList, unneededNames, type ListSpelling } from '@troupejs/kit/narrowing';
import { KEYS } from './agent.ts';
import { TOOLS } from './vocabulary.ts';

const SPELLING: ListSpelling = {
  table: TOOLS,
  toolsIn: (entry, names) => names.find(entry.replace(/\s*\(.*/s, ''))?.tools,
  mcp: {
    isEntry: (entry) => /^mcp__|McpResources?Tool$/i.test(entry),
    spell: (server, tool) => ['mcp', server, tool].filter(Boolean).join('__'),
  },
};

export const narrower: Narrower = {
  keys: KEYS,
  limit: 'Write may need Edit to replace a file, and what "memory" and "mcpServers" grant goes only with those keys.',
  propose(request) {
    // In these two cases `Write` without `Edit` only creates files, and the runs may have replaced some.
    const withEdit = alsoNeeding(request, ['write'], ['edit']);
    const listed = request.agent.dialect === 'friday' ? withEdit : request;
    const written = request.valueAt('tools');
    const tools = { path: ['tools'], value: asText(narrowList(written, listed, SPELLING), written) };
    // An agent that inherits its tools has no more than its caller, which only a list of refusals keeps true.
    const refusing = request.agent.tools.base === 'inherit' ? [[refusals(withEdit)]] : [];
    return [[tools, ...fridayServers(request)], ...refusing];
  },
};

function fridayServers({ valueAt, needs }: NarrowingRequest): FieldChange[] {
  const named = valueAt('mcp') === undefined ? undefined : types.names.read(valueAt('mcp'));
  const isNeeded = (name: string): boolean => needs.mcp.some(({ server }) => server === name);
  return named ? [{ path: ['mcp'], value: named.filter(isNeeded) }] : [];
}

function refusals(request: NarrowingRequest): FieldChange {
  const { valueAt, needs, servers } = request;
  const unused = servers.filter((name) => !needs.mcp.some(({ server }) => server === name));
  const mcp = (needs.mcp.length === 0 ? ['*'] : unused).map((server) => `mcp__${server}`);
  const written = valueAt('disallowedTools');
  const list = new Set([...(types.names.read(written ?? null) ?? []), ...unneededNames(request), ...mcp]);
  return { path: ['disallowedTools'], value: asText([...list], written) };
}
