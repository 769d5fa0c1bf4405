import { join } from 'node:path';
import type { McpServer } from '@troupejs/kit/contracts';
import { expandEditorVariables, placeIn, readServer, types } from '@troupejs/kit/formats';
import type { FormatReader, FrontmatterKeys, Instructions, Place, SkillFolders } from '@troupejs/kit/formats';

const RULE_KEYS: FrontmatterKeys = { restricting: [], other: ['description', 'globs', 'alwaysApply'] };

export function foldersOf(reader: FormatReader): Place[] {
  return reader.toolFolders('.cursor', join(reader.environment.home, '.cursor'));
}

export async function readServers(reader: FormatReader): Promise<McpServer[]> {
  const files = await Promise.all(foldersOf(reader).map((folder) => reader.json(placeIn(folder, 'mcp.json'))));
  const expand = expandEditorVariables(reader.environment);
  return files
    .flatMap((file) => file?.get('mcpServers').entries() ?? [])
    .map((entry) => readServer(reader, entry, { untypedUrl: 'auto', expand }));
}

export function skillFolders(reader: FormatReader): SkillFolders {
  return foldersOf(reader).map(({ path, scope }) => ({
    path: join(path, 'skills'),
    scope: scope === 'user' ? scope : 'project',
  }));
}

/** The rules that always apply. */
export async function readRules(reader: FormatReader): Promise<Instructions> {
  const rules = reader.instructions({ path: join(reader.environment.projectRoot, '.cursorrules'), scope: 'project' });
  const places = foldersOf(reader).flatMap((folder) =>
    reader.scan(placeIn(folder, 'rules'), '.mdc', { recursive: true }),
  );
  for (const place of places) {
    const rule = await reader.markdown(place, RULE_KEYS);
    if (rule?.body && rule.fields.get('alwaysApply').lenient(types.flag))
      rules.push({ path: place.path, text: rule.body });
  }
  return rules;
}
