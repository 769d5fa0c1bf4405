import type { FieldChange, Narrower, NarrowingRequest } from '@troupejs/kit/contracts';
import { types } from '@troupejs/kit/formats';
import { alsoNeeding, narrowList, unneededNames, type ListSpelling } from '@troupejs/kit/narrowing';
import { plainMcpName } from '@troupejs/kit/powers';
import { KEYS } from './part.ts';
import { OFFERED, TOOLS } from './vocabulary.ts';

const WRITING = ['write', 'edit', 'patch'];
const SPELLING: ListSpelling = {
  table: TOOLS,
  writes: OFFERED,
  mcp: { isEntry: (entry) => entry.includes('_'), spell: (server, tool = '*') => `${plainMcpName(server)}_${tool}` },
};

export const narrower: Narrower = {
  keys: KEYS,
  limit: 'OpenCode has one switch for write, edit and patch, and an MCP server that is used stays whole.',
  propose(given) {
    const request = alsoNeeding(given, WRITING, WRITING);
    const path = [...entryOf(request), 'tools'];
    const written = request.valueAt(...path);
    if (written !== undefined && !types.map.read(written))
      return [[{ path, value: narrowList(written, request, SPELLING) }]];
    // It turns nothing on, because in OpenCode itself `true` also lifts the questions of the user's own configuration.
    const off = [...unneededNames(request), ...unneededServers(request, types.map.read(written) ?? {})];
    const switches = off.map((key): FieldChange => ({ path: [...path, key], value: false }));
    // There a rule also beats a switch. To change a rule may alter what the user has trusted, hence the second way.
    const rules = off
      .map((key): FieldChange => ({ path: [...entryOf(request), 'permission', key], value: 'deny' }))
      .filter((rule) => ['allow', 'ask'].includes(request.valueAt(...rule.path) as string));
    return rules.length > 0 ? [[...switches, ...rules], switches] : [switches];
  },
};

/** Where the agent's fields are in its file. */
function entryOf({ agent: { name, source }, valueAt }: NarrowingRequest): string[] {
  if (/\.md$/i.test(source.path ?? '')) return [];
  return [['agents', 'agent', 'mode'].find((key) => valueAt(key, name) !== undefined) ?? 'agent', name];
}

/** A switch that is already there is turned off where it stands, so that no later one turns the tool on again. */
function unneededServers({ needs, servers }: NarrowingRequest, switches: Readonly<Record<string, unknown>>): string[] {
  const used = needs.mcp.map(({ server, tool = '' }) => `${plainMcpName(server)}_${tool}`);
  const isNeeded = (key: string): boolean =>
    used.some((name) => name.startsWith(key.replace(/[*?].*/, '')) || (name.endsWith('_') && key.startsWith(name)));
  const turnedOn = Object.keys(switches).filter(
    (key) => switches[key] === true && key.includes('_') && !Object.hasOwn(TOOLS, key) && !needs.tools.includes(key),
  );
  const isClosed = switches['*'] === false;
  const others = used.length === 0 && !needs.tools.some(isThirdPartyWithUnderscore) ? ['*'] : servers.map(plainMcpName);
  return [...turnedOn, ...(isClosed ? [] : others.map((server) => `${server}_*`))].filter((key) => !isNeeded(key));
}

/** OpenCode would take such a tool for one of an MCP server. */
function isThirdPartyWithUnderscore(tool: string): boolean {
  return tool.includes('_') && !Object.values(OFFERED).flat().includes(tool);
}
