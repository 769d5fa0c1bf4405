import { basename } from 'node:path';
import { identify, placeIn, ServerNames, ToolNames, types, warnOfNamesakes } from '@troupejs/kit/formats';
import type { FormatAgents, FormatReader, FoundAgent, Place } from '@troupejs/kit/formats';
import { KEYS, readAgent, type Context } from './agent.ts';
import { foldersOf, readSettings } from './setup.ts';
import { settingsLayers } from './tools.ts';
import { TOOLS } from './vocabulary.ts';

export async function loadAgents(reader: FormatReader): Promise<FormatAgents> {
  const folders = foldersOf(reader);
  const extensions = folders
    .filter(({ scope }) => scope === 'user')
    .flatMap((folder) => reader.subfolders(placeIn(folder, 'extensions')))
    .map((folder): Place => ({ ...folder, scope: 'plugin' }));
  const places = [...folders, ...extensions]
    .flatMap((folder) => reader.scan(placeIn(folder, 'agents'), '.md'))
    .filter(({ path }) => !basename(path).startsWith('_'));
  if (places.length === 0) return { agents: [] };

  const settings = await readSettings(reader);
  const toolNames = new ToolNames(TOOLS, reader.services);
  const layers = settings.flatMap((file) => settingsLayers(file, toolNames));
  const context: Context = { reader, settings, layers, toolNames, serverNames: new ServerNames(reader.services) };
  const found: FoundAgent[] = [];
  for (const place of places) {
    const markdown = await reader.markdown(place, KEYS);
    const stem = basename(place.path).replace(/\.md$/i, '');
    if (!markdown || (!markdown.fields.exists && /^readme$/i.test(stem))) continue;
    const { fields: file } = markdown;
    const identity = identify('gemini', file.get('name').strict(types.label) ?? stem, file);
    found.push({ agent: await readAgent(identity, markdown, context), file });
  }
  return { agents: warnOfNamesakes(found) };
}
