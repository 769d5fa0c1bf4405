import type { FieldChange } from '@troupejs/kit/contracts';
import { isCollection, isMap, isPair, parseDocument, type Document, type Pair, type ParsedNode } from 'yaml';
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
    if (document.errors.length === 0 && isMap(document.contents))
      return spotOf(document.contents as ParsedNode, document, text);
    return asOneText(text);
  },
  write,
  writeEntry: (change, style) => entryOf(change, style === 'flow'),
};

function write(value: FieldChange['value'], like = ''): string {
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'object') return `[${value.map((entry) => write(entry)).join(', ')}]`;
  if (like.startsWith("'")) return `'${value.replaceAll("'", "''")}'`;
  const isPlain = PLAIN.test(value) || (/[,(]/.test(value) && PLAIN_OUTSIDE.test(value));
  return isPlain && !like.startsWith('"') ? value : JSON.stringify(value);
}

function entryOf({ path: [key = '', ...path], value }: FieldChange, isFlow: boolean): string {
  if (path.length === 0) return `${write(key)}: ${write(value)}`;
  const inner = entryOf({ path, value }, isFlow);
  return isFlow ? `${write(key)}: { ${inner} }` : `${write(key)}:\n${inner.replace(/^/gm, '  ')}`;
}

function spotOf(node: ParsedNode, document: Document, text: string): Spot {
  const [start, valueEnd] = node.range;
  const value: unknown = node.toJS(document);
  if (!isCollection(node))
    return { start, end: start + text.slice(start, valueEnd).trimEnd().length, value, items: [] };
  const items = node.items.map((item) => itemOf(item, document, text));
  const end = node.flow ? valueEnd : (items.at(-1)?.end ?? start);
  return { start, end, value, style: node.flow ? 'flow' : 'block', items };
}

function itemOf(node: ParsedNode | Pair<ParsedNode, ParsedNode | null>, document: Document, text: string): Item {
  const spot = spotOf(isPair(node) ? (node.value ?? node.key) : node, document, text);
  if (!isPair(node)) return { start: spot.start, end: spot.end, spot };
  return { start: node.key.range[0], end: spot.end, key: String(node.key.toJS(document)), spot };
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
  return { start: 0, end, value: undefined, style: 'block', items: [{ start: lead.length, end, key, spot }] };
}
