import { insert, lineAt, lineEndOf, splice, type Range, type Spot } from './syntax.ts';

const COMMA = /^\s*,/;

/** Adds a last item, laid out like the one before it. `written` may have several lines. */
export function addItem(text: string, { style, items, start }: Spot, written: string): string {
  const last = items.at(-1);
  if (!last) return insert(text, start + 1, onOneLine(written));
  const lead = text.slice(lineAt(text, last.start).start, last.start);
  const newLine = lineEndOf(text) + lead;
  const onItsLine = newLine + written.replaceAll('\n', newLine);
  const { end: lineEnd } = lineAt(text, last.end);
  if (style === 'block') return insert(text, lineEnd, onItsLine);
  if (lead.trim() !== '') return insert(text, last.end, `, ${onOneLine(written)}`);

  const rest = text.slice(last.end, lineEnd);
  if (/^\s*,?\s*[\]}]/.test(rest)) return insert(text, last.end, `,${onItsLine}`);
  // A comment stays on the line of the item that it is about.
  if (COMMA.test(rest)) return insert(text, lineEnd, `${onItsLine},`);
  return insert(insert(text, lineEnd, onItsLine), last.end, ',');
}

/** Takes an item of a list out, with its dash or one comma. A comment beside it stays. */
export function removeItem(text: string, { style, items }: Spot, index: number): string {
  const [previous, item] = [items[index - 1], items[index] as Range];
  if (style === 'block') return cut(text, { start: text.lastIndexOf('-', item.start - 1), end: item.end });
  const comma = COMMA.exec(text.slice(item.end))?.[0];
  if (comma !== undefined || !previous) return cut(text, { start: item.start, end: item.end + (comma?.length ?? 0) });
  const between = text.slice(previous.end, item.start);
  if (/^[ \t,]*$/.test(between)) return splice(text, { start: previous.end, end: item.end }, '');
  const rest = cut(text, item);
  return rest.slice(0, previous.end) + rest.slice(previous.end).replace(COMMA, '');
}

/** Removes the range and the spaces after it, and its line too if that leaves it blank. */
function cut(text: string, { start, end }: Range): string {
  const rest = text.slice(0, start) + text.slice(end).replace(/^[ \t]+/, '');
  const line = lineAt(rest, start);
  const kept = rest.slice(line.start, line.end);
  if (kept.trim() !== '') return start === line.end ? splice(rest, line, kept.trimEnd()) : rest;
  return rest.slice(0, line.start).replace(/(\r\n?|\n)$/, '') + rest.slice(line.end);
}

function onOneLine(written: string): string {
  return written.replace(/\n\s*/g, ' ');
}
