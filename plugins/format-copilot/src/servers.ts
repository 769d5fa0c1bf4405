import { join } from 'node:path';
import type { McpServer } from '@troupejs/kit/contracts';
import { expandEditorVariables, readServer, types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { foldersOf } from './setup.ts';

/** GitHub's `${{ secrets.NAME }}` and `${{ vars.NAME }}`, and a bare `$NAME`. */
const OTHER_SPELLINGS = /\$\{\{\s*(?:secrets|vars?)\.(\w+)\s*\}\}|\$([A-Z_][A-Z\d_]*)\b/g;

export async function readServers(reader: FormatReader): Promise<McpServer[]> {
  const { environment } = reader;
  const files = await Promise.all([
    reader.json({ path: join(environment.projectRoot, '.vscode/mcp.json'), scope: 'project' }),
    reader.json({ path: join(foldersOf(environment).user, 'mcp-config.json'), scope: 'user' }),
  ]);
  const entries = files.flatMap((file) => file?.get('servers', 'mcpServers').entries() ?? []);
  return entries.map((entry) => readEntry(entry.apart(), reader));
}

export function readEntry(entry: Field, reader: FormatReader): McpServer {
  const includeTools = entry.get('tools').strict(types.names);
  const expandUsual = expandEditorVariables(reader.environment);
  const expand = (text: string, field: Field): string => expandUsual(text.replace(OTHER_SPELLINGS, '${$1$2}'), field);
  return { ...readServer(reader, entry, { untypedUrl: 'auto', expand }), includeTools };
}
