import { basename, join } from 'node:path';
import {
  identify,
  placeIn,
  readIgnoreFile,
  ServerNames,
  ToolNames,
  types,
  warnOfDeeperAgents,
  warnOfIgnoredFiles,
  warnOfNamesakes,
} from '@troupejs/kit/formats';
import type { FormatAgents, FormatReader, FoundAgent } from '@troupejs/kit/formats';
import { KEYS, readAgent, type Context } from './agent.ts';
import { readGeminiHooks } from './hooks.ts';
import { extensionsOf, foldersOf, readSettings } from './setup.ts';
import { settingsLayers } from './tools.ts';
import { TOOLS } from './vocabulary.ts';

export async function loadAgents(reader: FormatReader): Promise<FormatAgents> {
  const folders = foldersOf(reader);
  const places = [...folders, ...extensionsOf(reader)]
    .flatMap((folder) => reader.scan(placeIn(folder, 'agents'), '.md'))
    .filter(({ path }) => !basename(path).startsWith('_'));
  for (const folder of folders) warnOfDeeperAgents(reader, placeIn(folder, 'agents'), '.md');
  const settings = await readSettings(reader);
  const toolNames = new ToolNames(TOOLS, reader.services);
  const policies = folders.flatMap((folder) => reader.scan(placeIn(folder, 'policies'), '.toml'));
  warnOfIgnoredFiles(
    reader,
    policies,
    'Troupe does not apply policy files, and this may restrict tools. Use "tools.exclude" in settings.json.',
  );
  // Ahead of the rules, since a fault in a guard makes every call ask.
  const hooks = readGeminiHooks(settings, reader);
  const permissions = [
    ...settings.flatMap((file) => settingsLayers(file, toolNames)),
    ...reader
      .projectFolders()
      .map((folder) => readIgnoreFile(reader, { path: join(folder, '.geminiignore'), scope: 'project' })),
  ];
  const context: Context = { reader, settings, toolNames, serverNames: new ServerNames(reader.services) };
  const found: FoundAgent[] = [];
  for (const place of places) {
    const markdown = await reader.markdown(place, KEYS);
    const stem = basename(place.path).replace(/\.md$/i, '');
    if (!markdown || (!markdown.fields.exists && /^readme$/i.test(stem))) continue;
    const { fields: file } = markdown;
    const identity = identify('gemini', file.get('name').strict(types.label) ?? stem, file);
    found.push({ agent: await readAgent(identity, markdown, context), file });
  }
  return { agents: warnOfNamesakes(found), setUp: { permissions, hooks }, settings };
}
