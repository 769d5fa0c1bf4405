import { statSync } from 'node:fs';
import { matchesWildcard } from '@troupejs/core';
import type { Inventory, SetUpItem } from '../contracts/set-up.ts';
import type { Field } from './field.ts';
import { warnOfIgnoredKeys, type Footprint } from './footprint.ts';
import type { FormatReader } from './reader.ts';
import { scanFolder } from './scan.ts';

/** What a tool installs or remembers for itself, inside a folder of its set-up. */
const NOT_SET_UP = /\/(node_modules|worktrees|__pycache__)$/;
const NO_USE = 'Troupe has no use for this setting. It still holds in its own tool.';

export function takeInventory(
  format: string,
  footprint: Footprint,
  settings: readonly Field[],
  reader: FormatReader,
): Awaited<ReturnType<Inventory['list']>> {
  const files = [...new Set(footprint.places(reader).flatMap(({ path }) => filesAt(path, reader)))];
  const used = [...reader.used].map(([path, kind]): SetUpItem => ({ path, format, kind, status: 'honoured' }));
  const unused = files
    .filter((path) => !reader.used.has(path))
    .flatMap((path): SetUpItem[] => {
      const [, reason] =
        Object.entries(footprint.unused ?? {}).find(([pattern]) => matchesWildcard(pattern, path)) ?? [];
      return reason === undefined ? [] : [{ path, format, kind: 'file', status: 'ignored', reason }];
    });
  const keys = settings
    .filter((file) => file.exists && file.failure === undefined)
    .flatMap((file): SetUpItem[] => {
      warnOfIgnoredKeys(file, footprint);
      const { path } = file.place;
      const items = keysOf(file, file, footprint).map((item) => ({ path, format, ...item }));
      return items.length > 0 ? items : [{ path, format, kind: 'setting', status: 'honoured' }];
    });
  return { files, items: [...keys, ...used, ...unused] };
}

function filesAt(path: string, reader: FormatReader): string[] {
  const found = statSync(reader.locate(path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return scanFolder(path, reader.environment, {
    extension: '',
    recursive: true,
    mayEnter: (folder) => !NOT_SET_UP.test(folder),
  }).paths;
}

function keysOf(parent: Field, file: Field, footprint: Footprint): Omit<SetUpItem, 'path' | 'format'>[] {
  const { keys = {}, lostLimits = {} } = footprint;
  const kinds = new Map(Object.entries(keys));
  return parent.entries().flatMap((field) => {
    const key = field.trail.join('.');
    if (key === '$schema') return [];
    const kind = kinds.get(key) ?? kinds.get(`${parent.trail.join('.')}.*`);
    const dropped = file.ignored.find((each) => each.key === field.key && each.line === field.origin.line);
    if (dropped) return { key, kind: kind ?? 'setting', status: 'ignored', reason: dropped.note };
    if (kind !== undefined) return { key, kind, status: 'honoured' };
    const isGroup = [...kinds.keys(), ...Object.keys(lostLimits)].some((each) => each.startsWith(`${key}.`));
    return isGroup ? keysOf(field, file, footprint) : { key, kind: 'setting', status: 'ignored', reason: NO_USE };
  });
}
