import { isDeepStrictEqual } from 'node:util';
import type { FieldChange } from '@troupejs/kit/contracts';
import { types } from '@troupejs/kit/formats';
import { addItem, removeItem } from './items.ts';
import { insert, splice, type Item, type Spot } from './syntax.ts';

/** What JSON and YAML do differently. */
export interface Notation {
  parse(text: string): Spot;
  /** A scalar or a list on one line, in the quotes of `like` where it can be. */
  write(value: FieldChange['value'], like: string): string;
  writeItem(entry: string, like: string): string;
  /** A key with its value, inside these further keys. */
  writeEntry(change: FieldChange, style: Spot['style'], text: string): string;
}

/** Makes one change in a tree of maps and lists. */
export function changeTree(text: string, change: FieldChange, notation: Notation): string {
  const { path, value } = change;
  let item: Item = { start: 0, end: 0, spot: notation.parse(text) };
  for (const [depth, key] of path.entries()) {
    const { spot } = item;
    const found = spot.items.findLast((each) => each.key?.toLowerCase() === key.toLowerCase());
    if (!found) return addItem(text, spot, notation.writeEntry({ path: path.slice(depth), value }, spot.style, text));
    item = found;
  }
  const { spot } = item;
  if (typeof value === 'object' && spot.isList) {
    const stepped = stepTowards(value, item, text, notation);
    return stepped === text ? text : changeTree(stepped, change, notation);
  }
  const isList = typeof value === 'object';
  if (isDeepStrictEqual(isList ? types.names.read(spot.value) : spot.value, value)) return text;
  // Names that were written as one text stay so.
  const asWritten = isList && value.length > 0 && typeof spot.value === 'string' ? value.join(', ') : value;
  return splice(text, spot, notation.write(asWritten, text.slice(spot.start, spot.end)));
}

/** Adds or removes one item. Adding comes first, so that a new item always has an old one to be laid out like. */
function stepTowards(wanted: readonly string[], { spot, start }: Item, text: string, notation: Notation): string {
  const held = spot.items.map((item) => String(item.spot.value).trim());
  const missing = wanted.find((entry) => !held.includes(entry.trim()));
  const last = spot.items.at(-1);
  if (missing !== undefined)
    return addItem(text, spot, notation.writeItem(missing, text.slice(last?.start, last?.end ?? 0)));
  const surplus = held.findIndex((entry) => !wanted.some((each) => each.trim() === entry));
  if (surplus < 0) return text;
  const rest = removeItem(text, spot, surplus);
  return spot.style === 'block' && held.length === 1 ? insert(rest, rest.indexOf(':', start) + 1, ' []') : rest;
}
