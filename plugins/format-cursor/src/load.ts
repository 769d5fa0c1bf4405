import { basename, join } from 'node:path';
import {
  askInsteadOf,
  identify,
  placeIn,
  readIgnoreFile,
  types,
  warnOfDeeperAgents,
  warnOfNamesakes,
} from '@troupejs/kit/formats';
import type { Field, FormatAgents, FormatReader, FoundAgent, LoadedAgent, Place } from '@troupejs/kit/formats';
import { KEYS, readAgent } from './agent.ts';
import { readCursorHooks } from './hooks.ts';
import { readPermissions } from './permissions.ts';
import { foldersOf } from './setup.ts';

/** Cursor also reads `.claude` and `.codex`. Those are left to their own formats, so that nothing loads twice. */
export async function loadAgents(reader: FormatReader): Promise<FormatAgents> {
  const agents: LoadedAgent[] = [];
  for (const folder of foldersOf(reader)) {
    const found: FoundAgent[] = [];
    warnOfDeeperAgents(reader, placeIn(folder, 'agents'), '.md');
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
  return { agents, ...(await readSetUp(reader)) };
}

async function readSetUp(reader: FormatReader): Promise<Pick<FormatAgents, 'setUp' | 'settings'>> {
  const filesOf = async (nameIn: (folder: Place) => string): Promise<Field[]> => {
    const files = await Promise.all(foldersOf(reader).map((folder) => reader.json(placeIn(folder, nameIn(folder)))));
    return files.filter((file) => file !== undefined);
  };
  const hookFiles = await filesOf(() => 'hooks.json');
  const ruleFiles = await filesOf(({ scope }) => (scope === 'user' ? 'cli-config.json' : 'cli.json'));
  const hooks = hookFiles.flatMap((file) => readCursorHooks(file, reader));
  const ignored = reader
    .projectFolders()
    .map((folder): Place => ({ path: join(folder, '.cursorignore'), scope: 'project' }));
  const permissions = [
    ...ignored.map((place) => readIgnoreFile(reader, place, { writing: true })),
    ...ruleFiles.map((file) => readPermissions(file, reader)),
    ...hookFiles.filter(({ failure }) => failure !== undefined).map(askInsteadOf),
  ];
  return { setUp: { hooks, permissions }, settings: [...hookFiles, ...ruleFiles] };
}
