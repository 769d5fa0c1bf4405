import type { FieldChange } from '@troupejs/kit/contracts';
import { isCollection, isMap, isPair, isScalar, isSeq, parseDocument, type Pair, type ParsedNode } from 'yaml';
import type { Item, Spot } from './syntax.ts';
import type { Notation } from './tree.ts';

/** Text that no YAML reader takes for anything else, in brackets or out. */
const PLAIN = /^(?!(true|false|null|yes|no|on|off)$)[A-Za-z][\w./*-]*$/i;
/** Out of brackets, also a list of such names that may have a limit each, such as `Bash(git log:*)`. */
const PLAIN_OUTSIDE = /^[A-Za-z](?!.*(: |:$| #))[ -~]*$/;

export const yaml: Notation = {
  parse(text) {
    // The library does not take a carriage return alone for the end of a line.
    const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), { uniqueKeys: false });
    if (document.errors.length === 0 && isMap(document.contents)) return spotOf(document.contents as ParsedNode, text);
    return asOneText(text);
  },
  write,
  writeItem,
  writeEntry: (change, style) => entryOf(change, style === 'flow'),
};

function write(value: FieldChange['value'], like = ''): string {
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'object') return `[${value.map((entry) => writeItem(entry)).join(', ')}]`;
  return /[,(]/.test(value) && PLAIN_OUTSIDE.test(value) && !/^["']/.test(like) ? value : writeItem(value, like);
}

function writeItem(entry: string, like = ''): string {
  if (like.startsWith("'")) return `'${entry.replaceAll("'", "''")}'`;
  return PLAIN.test(entry) && !like.startsWith('"') ? entry : JSON.stringify(entry);
}

function entryOf({ path: [key = '', ...path], value }: FieldChange, isFlow: boolean): string {
  if (path.length === 0) return `${writeItem(key)}: ${write(value)}`;
  const inner = entryOf({ path, value }, isFlow);
  return isFlow ? `${writeItem(key)}: { ${inner} }` : `${writeItem(key)}:\n${inner.replace(/^/gm, '  ')}`;
}

function spotOf(node: ParsedNode, text: string): Spot {
  const [start, valueEnd] = node.range;
  const value: unknown = isScalar(node) ? node.value : undefined;
  if (!isCollection(node))
    return { start, end: start + text.slice(start, valueEnd).trimEnd().length, value, items: [] };
  const items = node.items.map((item) => itemOf(item, text));
  const end = node.flow ? valueEnd : (items.at(-1)?.end ?? start);
  return { start, end, isList: isSeq(node), style: node.flow ? 'flow' : 'block', items };
}

function itemOf(node: ParsedNode | Pair<ParsedNode, ParsedNode | null>, text: string): Item {
  const spot = spotOf(isPair(node) ? (node.value ?? node.key) : node, text);
  if (!isPair(node)) return { start: spot.start, end: spot.end, spot };
  return { start: node.key.range[0], end: spot.end, key: String(spotOf(node.key, text).value), spot };
}

/** The loaders also read a field that is not valid YAML, such as `tools:Read`. Its whole value is then written anew. */
function asOneText(text: string): Spot {
  const [, lead = '', key = '', gap = ''] = /^(\W*)([\w-]+)(\W*?[:=][ \t]*)/.exec(text) ?? [];
  const start = lead.length + key.length + gap.length;
  const end =
    start +
    text
      .slice(start)
      .trimEnd()
      .replace(/[ \t]+#[^\r\n]*$/, '').length;
  const spot = { start, end, value: text.slice(start, end), items: [] };
  return { start: 0, end, style: 'block', items: [{ start: lead.length, end, key, spot }] };
}
