import type { ToolSelection } from '@troupejs/core';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import { closeOtherWays, grant, revoke, type Field, type ServerNames, type ToolNames } from '@troupejs/kit/formats';

/** `"*"` is all that the runtime has, and `"!name"` always wins. Names match exactly. */
function split(entries: readonly string[]): { base: 'all' | 'none'; added: string[]; removed: string[] } {
  const removed = entries.filter((entry) => entry.startsWith('!')).map((entry) => entry.slice(1));
  if (removed.includes('*')) return { base: 'none', added: [], removed: [] };
  return {
    base: entries.includes('*') ? 'all' : 'none',
    added: entries.filter((entry) => !/^(!|\*$)/.test(entry)),
    removed,
  };
}

export function selectTools(
  entries: readonly string[],
  field: Field,
  names: ToolNames,
): { selection: ToolSelection; layers: PermissionLayer[] } {
  const { base, added, removed } = split(entries);
  const toolsOf = (name: string): readonly string[] => {
    const known = names.find(name);
    if (known?.name === name) return known.tools;
    if (known && removed.includes(name)) {
      field.warn('unknown-tool', `"!${name}" removes ${known.name} here, but not in fx. Write "!${known.name}".`);
      return known.tools;
    }
    names.warnOfUnknown(field, name);
    return [];
  };
  if (base === 'none' && added.length === 0 && removed.length > 0) {
    field.warn('only-removals', 'A list of removals alone allows nothing. Start it with "*" to keep the other tools.');
  }
  const off = removed.flatMap(toolsOf);
  const others = closeOtherWays(new Map(off.map((tool) => [tool, field.origin])));
  return {
    selection: {
      base,
      rules: [...grant(added.flatMap(toolsOf), field.origin), ...revoke(off, field.origin), ...others.rules],
    },
    layers: off.includes('write') && off.includes('edit') ? [others.layer] : [],
  };
}

export async function selectServers(
  entries: readonly string[],
  field: Field,
  names: ServerNames,
): Promise<ToolSelection> {
  const { base, added, removed } = split(entries);
  for (const name of [...added, ...removed]) await names.check(field, name);
  const rules = (servers: string[], granted: boolean): ToolSelection['rules'] =>
    servers.map((server) => ({ grant: granted, server, origin: field.origin }));
  return {
    base,
    rules: [
      ...rules(
        added.filter((name) => !/[*?]/.test(name)),
        true,
      ),
      ...rules(removed, false),
    ],
  };
}
