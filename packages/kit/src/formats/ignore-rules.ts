import { dirname } from 'node:path';
import type { Origin } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '../contracts/permissions.ts';
import { askInsteadOf } from './definition.ts';
import type { Place } from './field.ts';
import type { FormatReader } from './reader.ts';

/** The tools that bring a file into the context. A command is not among them: it may well need an ignored folder. */
const READERS = ['read', 'list', 'grep', 'find_path', 'glob', 'definition', 'usages', 'hover', 'diagnostics'];

/** The rules for one line in the style of `.gitignore`. With `writing`, its files cannot be changed either. */
export function ignoreRules(line: string, base: string, origin: Origin, { writing = false } = {}): PermissionRule[] {
  const subject = { type: 'gitignore', pattern: line.replace(/^!/, ''), base } as const;
  const rule = {
    decision: line.startsWith('!') ? 'defer' : 'deny',
    subject,
    text: `ignore "${line}"`,
    origin,
  } as const;
  const reading = READERS.map((tool): PermissionRule => ({ ...rule, tool, effect: 'read' }));
  const writers = writing ? ['write', 'edit', 'patch', 'delete', 'rename'] : [];
  return [...reading, ...writers.map((tool): PermissionRule => ({ ...rule, tool, effect: 'write' }))];
}

/** A whole such file, as a layer of its own, so that its `!pattern` lifts no other file's rule. */
export function readIgnoreFile(reader: FormatReader, place: Place, options?: { writing?: boolean }): PermissionLayer {
  const found = reader.tryText(place);
  if (found instanceof Error) {
    const file = reader.field(place);
    file.fail(found.code, found.message);
    return askInsteadOf(file);
  }
  if (found !== undefined) reader.noteUse(place.path, 'ignore');
  return (found ?? '').split(/\r\n?|\n/).flatMap((written, index) => {
    const line = written.trim();
    return line === '' || line.startsWith('#')
      ? []
      : ignoreRules(line, dirname(place.path), { path: place.path, line: index + 1 }, options);
  });
}
