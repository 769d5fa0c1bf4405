import type { NarrowingRequest, Needs } from '../contracts/index.ts';
import { meansAll, ToolNames, type ToolTable } from '../formats/tool-names.ts';
import * as types from '../formats/value-types.ts';
import { powersOf } from '../powers/index.ts';

/** How one format's `tools` list names things. */
export interface ListSpelling {
  /** The names that it reads. */
  readonly table: ToolTable;
  /** Those that may be written, of which the narrowest wins, and then the first. Omitted: the table. */
  readonly writes?: ToolTable;
  /** The canonical tools of an entry that is not simply a name. */
  toolsIn?(entry: string, names: ToolNames): readonly string[] | undefined;
  /** Omitted: the list has no say over MCP. */
  readonly mcp?: {
    isEntry(entry: string): boolean;
    spell(server: string, tool?: string): string | undefined;
  };
  /** The format's own tool is not known to read an empty list as none. */
  readonly needsATool?: boolean;
}

/**
 * The list that grants the needs and as little else as the format's names allow. An entry that means nothing to Troupe
 * stays, because no run can have shown whether it is needed. `written` is `undefined` for a file with no list.
 */
export function narrowList(written: unknown, request: NarrowingRequest, spelling: ListSpelling): string[] {
  const { agent, services, needs } = request;
  const names = new ToolNames(spelling.table, services);
  const entries =
    written === undefined ? ['*'] : (types.names.read(written) ?? []).flatMap((entry) => names.partsOf(entry));
  const toolsIn = (entry: string): readonly string[] =>
    spelling.toolsIn?.(entry, names) ?? names.find(entry)?.tools ?? [];
  const isMcp = (entry: string): boolean => toolsIn(entry).length === 0 && spelling.mcp?.isEntry(entry) === true;

  const thirdParty = Object.fromEntries(names.thirdParty.map((name) => [name, [name]]));
  const writable = Object.entries({ ...(spelling.writes ?? spelling.table), ...thirdParty });
  const narrowestFor = (tool: string): (typeof writable)[number] | undefined =>
    writable.filter(([, tools]) => tools.includes(tool)).sort(([, a], [, b]) => a.length - b.length)[0];

  const listFor = (needed: readonly string[]): string[] => {
    const isWorthKeeping = (tools: readonly string[]): boolean =>
      tools.every((tool) => needed.includes(tool)) ||
      tools.some((tool) => needed.includes(tool) && (narrowestFor(tool)?.[1].length ?? Infinity) >= tools.length);
    const mcp = mcpEntries(entries.filter(isMcp), needs, spelling);
    const list = entries.filter((entry) =>
      isMcp(entry) ? mcp.includes(entry) : !meansAll(entry) && isWorthKeeping(toolsIn(entry)),
    );
    for (const tool of needed) {
      const grants = (entry: string): boolean => meansAll(entry) || toolsIn(entry).includes(tool);
      const [name] = narrowestFor(tool) ?? [];
      if (name !== undefined && entries.some(grants) && !list.some(grants)) list.push(name);
    }
    return [...new Set([...list, ...mcp])];
  };

  const list = listFor(needs.tools);
  if (list.length > 0 || !spelling.needsATool) return list;
  const held = powersOf(agent, services).tools.map(({ name }) => name);
  const token = ['read', ...held].find((tool) => held.includes(tool) && narrowestFor(tool));
  return token === undefined ? entries : listFor([token]);
}

function mcpEntries(written: readonly string[], needs: Needs, { mcp }: ListSpelling): string[] {
  return needs.mcp.flatMap(({ server, tool }) => {
    const asBefore = tool === undefined ? written.filter((entry) => entry.includes(server)) : [];
    return asBefore.length > 0 ? asBefore : (mcp?.spell(server, tool) ?? []);
  });
}

/** For a format whose own tool wants a new list as names with commas between them. */
export function asText(list: readonly string[], written: unknown): string | readonly string[] {
  return written === undefined && list.length > 0 ? list.join(', ') : list;
}
