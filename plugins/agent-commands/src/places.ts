import type { Diagnostic, Environment, Origin } from '@troupejs/core';
import { displayPath } from '@troupejs/kit/files';

/** The same record, with the path that a person would type. */
export function withShortPath<T extends Origin | Diagnostic>(record: T, environment: Environment): T {
  return record.path === undefined ? record : { ...record, path: displayPath(record.path, environment) };
}

/** `path:line`, or else the note on which default applies. */
export function placeOf({ path, line, note }: Origin): string {
  return path === undefined ? (note ?? '') : [path, line].filter(Boolean).join(':');
}
