import type { McpServer } from '@troupejs/kit/contracts';
import { expandVariables, readServer, types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { readSettings } from './setup.ts';

export async function readServers(reader: FormatReader): Promise<McpServer[]> {
  const settings = await readSettings(reader);
  const entries = settings.flatMap((file) => file.get('mcpServers').entries());
  return entries.map((entry) => readEntry(entry.apart(), reader, settings));
}

/** Keys are in camel case in `settings.json`, and in snake case in an agent's file. */
export function readEntry(entry: Field, reader: FormatReader, settings: readonly Field[]): McpServer {
  const includeTools = entry.get('includeTools', 'include_tools').strict(types.names);
  const excludeTools = entry.get('excludeTools', 'exclude_tools').strict(types.names);
  entry.get('trust').ignore("Troupe's permission rules decide which calls need approval.");
  const expand = expandVariables(reader.environment.env);
  const server = readServer(reader, entry, {
    untypedUrl: 'auto',
    urlKeys: ['httpUrl', 'http_url'],
    expand: (text, field) => expand(text.replace(/\$([A-Z_][A-Z\d_]*)\b/g, '${$1}'), field),
    enabled: settings.every((file) => admits(file.get('mcp').apart(), entry.key)) ? undefined : false,
  });
  return { ...server, includeTools, excludeTools, callTimeoutMs: entry.get('timeout').lenient(types.count) };
}

function admits(lists: Field, name: string): boolean {
  const [allowed, excluded] = [lists.get('allowed').strict(types.names), lists.get('excluded').strict(types.names)];
  return lists.failure === undefined && (allowed?.includes(name) ?? true) && !excluded?.includes(name);
}
