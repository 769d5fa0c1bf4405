import { basename } from 'node:path';
import { identify, placeIn, types, warnOfNamesakes } from '@troupejs/kit/formats';
import type { FormatAgents, FormatReader, FoundAgent, LoadedAgent } from '@troupejs/kit/formats';
import { KEYS, readAgent } from './agent.ts';
import { foldersOf } from './setup.ts';

/** Cursor also reads `.claude` and `.codex`. Those are left to their own formats, so that nothing loads twice. */
export async function loadAgents(reader: FormatReader): Promise<FormatAgents> {
  const agents: LoadedAgent[] = [];
  for (const folder of foldersOf(reader)) {
    const found: FoundAgent[] = [];
    for (const place of reader.scan(placeIn(folder, 'agents'), '.md')) {
      const markdown = await reader.markdown(place, KEYS);
      const stem = basename(place.path).replace(/\.md$/i, '');
      if (!markdown || (!markdown.fields.exists && /^readme$/i.test(stem))) continue;
      const { fields: file } = markdown;
      const identity = identify('cursor', file.get('name').lenient(types.label) ?? stem, file);
      found.push({ agent: readAgent(identity, markdown), file });
    }
    agents.push(...warnOfNamesakes(found));
  }
  return { agents };
}
