import { join } from 'node:path';
import { resolvePath } from '@troupejs/kit/files';
import type { Field, Footprint, FormatReader, Place, SkillFolders } from '@troupejs/kit/formats';

/** A project's or the user's share of Firebender's files. */
export interface Home {
  readonly scope: 'project' | 'user';
  /** Where `firebender.json` is, and where its relative paths start. */
  readonly base: string;
  /** The `.firebender` folder. */
  readonly folder: string;
}

export interface ConfiguredHome extends Home {
  readonly config: Field;
}

/** What every part of this format starts from. */
export interface Setup {
  readonly reader: FormatReader;
  /** The project's, nearest first, and then the user's. */
  readonly homes: readonly ConfiguredHome[];
}

function homesOf(reader: FormatReader): Home[] {
  const personal = join(reader.environment.home, '.firebender');
  return [
    ...reader.projectFolders().map((base): Home => ({ scope: 'project', base, folder: join(base, '.firebender') })),
    { scope: 'user', base: personal, folder: personal },
  ];
}

/** A `firebender.json` that a save has broken is reported, and its last good version stays in use. */
export function setupReader(): (reader: FormatReader) => Promise<Setup> {
  const lastGood = new Map<string, Field['node']>();
  const readConfig = async (reader: FormatReader, { base, scope }: Home): Promise<Field> => {
    const place = { path: join(base, 'firebender.json'), scope };
    const file = (await reader.json(place)) ?? reader.field(place);
    if (file.failure === undefined) lastGood.set(place.path, file.node);
    return file.failure !== undefined && lastGood.get(place.path)
      ? reader.field(place, lastGood.get(place.path))
      : file;
  };
  return async (reader) => ({
    reader,
    homes: await Promise.all(
      homesOf(reader).map(async (home) => ({ ...home, config: await readConfig(reader, home) })),
    ),
  });
}

/** The file that a path in `firebender.json` means. */
export function placeOf(path: string, { base, scope }: Home, reader: FormatReader): Place {
  return { path: resolvePath(path.replaceAll('\\', '/'), base, reader.environment.home), scope };
}

/** The items of a list, or the one value that stands in its place. */
export function itemsOf(field: Field): Field[] {
  return Array.isArray(field.value) ? field.entries() : field.exists && !field.isBlank ? [field] : [];
}

export function skillFolders(reader: FormatReader): SkillFolders {
  return homesOf(reader).map(({ folder, scope }) => ({ path: join(folder, 'skills'), scope }));
}

export const footprint: Footprint = {
  places: (reader) =>
    homesOf(reader).flatMap(({ base, folder, scope }) => {
      const parts = ['agents', 'rules', 'skills'].map((name) => join(folder, name));
      return [join(base, 'firebender.json'), ...(scope === 'project' ? [folder] : parts)].map((path) => ({
        path,
        scope,
      }));
    }),
  keys: {
    agents: 'agent',
    commands: 'command',
    rules: 'instructions',
    ignore: 'ignore',
    mcpServers: 'server',
    mcpEnvFile: 'server',
  },
  lostLimits: { hooks: "Troupe does not run Firebender's hooks. Write a guard as a hook in .claude/settings.json." },
};
