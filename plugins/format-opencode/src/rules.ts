import { join } from 'node:path';
import type { Instruction } from '@troupejs/kit/contracts';
import {
  findFiles,
  placeIn,
  readPlainRules,
  types,
  type Field,
  type FormatReader,
  type Place,
} from '@troupejs/kit/formats';
import { userFolder, type Setup } from './setup.ts';

const MOST_MATCHES = 1000;

/** The user's `AGENTS.md`, and the files that `instructions` names in any configuration. */
export async function readRules({ reader, configs }: Setup): Promise<Instruction[]> {
  const places: Place[] = [];
  for (const list of configs.map((config) => config.get('instructions'))) {
    for (const item of list.lenient(types.list) ? list.entries() : []) places.push(...(await placesOf(item, reader)));
  }
  return [
    ...readPlainRules(reader, { path: join(userFolder(reader), 'AGENTS.md'), scope: 'user' }),
    ...readPlainRules(reader, ...places).map((each) => ({ ...each, mayBeAnyFile: true })),
  ];
}

export function readRulesIn(reader: FormatReader, folder: Place): Instruction[] {
  return readPlainRules(reader, placeIn(folder, 'AGENTS.md'), placeIn(folder, 'CLAUDE.md')).slice(0, 1);
}

async function placesOf(item: Field, reader: FormatReader): Promise<Place[]> {
  const written = item.lenient(types.text);
  if (written === undefined) return [];
  if (/^https?:\/\//.test(written)) {
    item.warn('unsupported', `Instructions are not fetched from ${written}. Save them in a file, and name that.`);
    return [];
  }
  const { cwd } = reader.environment;
  const isRelative = !/^[/~]/.test(written);
  // A relative path means the project's file, whoever wrote it.
  const scope = isRelative ? 'project' : item.place.scope;
  const paths = await findFiles(written, isRelative ? reader.projectFolders() : [cwd], reader.environment);
  if (paths.length === 0 && item.place.scope === 'project')
    item.warn('missing-file', `No file fits "${written}". Correct it, or remove it.`);
  if (paths.length <= MOST_MATCHES) return paths.map((path) => ({ path, scope }));
  item.warn('too-many-files', `"${written}" fits more than ${MOST_MATCHES} files, so none of them is read. Narrow it.`);
  return [];
}
