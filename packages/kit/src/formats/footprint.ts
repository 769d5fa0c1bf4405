import { basename, dirname } from 'node:path';
import { IGNORED_RESTRICTION, type SetUp } from '../contracts/set-up.ts';
import type { Field, Place } from './field.ts';
import type { FormatReader } from './reader.ts';

/** Where a tool keeps its set-up, and what becomes of each part. With it, nothing there is dropped in silence. */
export interface Footprint {
  /** The files and folders, existing or not, in which everything is that tool's set-up. */
  places(reader: FormatReader): readonly Place[];
  /** The kind of each settings key that is honoured, by its dotted path. A last part of `*` stands for each entry. */
  readonly keys?: Readonly<Record<string, string>>;
  /** The keys that restrict something in the format's own tool and not here, each with what to do instead. */
  readonly lostLimits?: Readonly<Record<string, string>>;
  /** Why a file that nothing reads is passed over, by a wildcard for its path. */
  readonly unused?: Readonly<Record<string, string>>;
}

export function presenceOf(footprint: Footprint, reader: FormatReader): SetUp['presence'] {
  const places = footprint.places(reader);
  return (['project', 'user'] as const).find((scope) =>
    places.some((each) => each.scope === scope && reader.exists(each.path)),
  );
}

export function warnOfIgnoredKeys(settings: Field, { lostLimits = {} }: Footprint): void {
  for (const [key, advice] of Object.entries(lostLimits)) {
    const field = key.split('.').reduce((parent, name) => parent.get(name), settings);
    const isEmpty = !field.value || (typeof field.value === 'object' && field.entries().length === 0);
    if (!isEmpty) field.drop(IGNORED_RESTRICTION, `"${key}" has no effect here, and may be a restriction. ${advice}`);
  }
}

/** For a tool that reads only the top of its agents folder. `read` are the files that are used all the same. */
export function warnOfDeeperAgents(
  reader: FormatReader,
  folder: Place,
  extension: string,
  read: readonly Place[] = [],
): void {
  if (reader.subfolders(folder).length === 0) return;
  const used = new Set(read.map(({ path }) => path));
  for (const place of reader.scan(folder, extension, { recursive: true })) {
    if (used.has(place.path) || dirname(place.path) === folder.path || /\/readme\.md$/i.test(place.path)) continue;
    const message = `This is in a subfolder, where its own tool looks for no agent. If it is one, move it to ${basename(folder.path)}/.`;
    reader.field(place).warn('in-subfolder', message);
  }
}

/** For files that can restrict their own tool, in a way that Troupe cannot follow. */
export function warnOfIgnoredFiles(reader: FormatReader, places: readonly Place[], reason: string): void {
  for (const place of places.filter(({ path }) => reader.exists(path)))
    reader.field(place).warn(IGNORED_RESTRICTION, reason);
}
