import { isDeepStrictEqual } from 'node:util';
import { TroupeError } from '@troupejs/core';
import type { FieldChange } from '@troupejs/kit/contracts';
import { parse, stringify } from 'smol-toml';
import { insert, lineEndOf, splice, type Syntax } from './syntax.ts';

const ASSIGNMENT = /^[ \t]*["']?([\w-]+)["']?[ \t]*=[ \t]*("[^"\r\n]*"|'[^'\r\n]*'|true|false)/gm;

/** Sets keys of the top level. The library keeps no places, so each likely one is tried until the file reads as it should. */
export const toml: Syntax = {
  read: (text) => parse(text),
  change(text, change) {
    const [key = ''] = change.path;
    const wanted = { ...parse(text), [key]: change.value };
    const found = [text, ...attempts(text, change)].find((attempt) => readsAs(attempt, wanted));
    if (found !== undefined) return found;
    throw new TroupeError('cannot-tighten', `"${key}" is written in a way that cannot be changed. Edit it by hand.`);
  },
};

function attempts(text: string, { path: [key = ''], value }: FieldChange): string[] {
  const line = stringify({ [key]: value }).trim();
  const assignments = [...text.matchAll(ASSIGNMENT)];
  const replaced = assignments
    .filter(([, name]) => name === key)
    .map(({ 0: whole, 2: old = '', index }) => {
      const end = index + whole.length;
      return splice(text, { start: end - old.length, end }, line.slice(line.indexOf('=') + 2));
    });
  // A new key goes under the first line that sets one, and so below any comment that heads the file.
  const added = assignments.map(({ index }) =>
    insert(text, index + text.slice(index).search(/[\r\n]|$/), lineEndOf(text) + line),
  );
  return [...replaced, ...added, line + lineEndOf(text) + text];
}

function readsAs(text: string, wanted: object): boolean {
  try {
    return isDeepStrictEqual({ ...parse(text) }, wanted);
  } catch {
    return false;
  }
}
