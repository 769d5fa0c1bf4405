import type { FieldChange } from '@troupejs/kit/contracts';
import { parse, parseTree, type Node } from 'jsonc-parser';
import type { Item, Spot, Syntax } from './syntax.ts';
import { changeTree, type Notation } from './tree.ts';

const LENIENT = { allowTrailingComma: true };

const notation: Notation = {
  parse: (text) => spotOf(parseTree(text, [], LENIENT) as Node),
  write,
  writeItem: write,
  writeEntry: (change, _style, text) => entryOf(change, /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '),
};

export const json: Syntax = {
  read: (text) => parse(text, [], LENIENT),
  change: (text, change) => changeTree(text, change, notation),
};

function write(value: FieldChange['value']): string {
  return typeof value === 'object' ? `[${value.map(write).join(', ')}]` : JSON.stringify(value);
}

function entryOf({ path: [key = '', ...path], value }: FieldChange, indent: string): string {
  if (path.length === 0) return `${write(key)}: ${write(value)}`;
  return `${write(key)}: {\n${entryOf({ path, value }, indent).replace(/^/gm, indent)}\n}`;
}

function spotOf(node: Node): Spot {
  const { offset: start, length, children } = node;
  const items = children?.map(itemOf) ?? [];
  return {
    start,
    end: start + length,
    value: node.value,
    isList: node.type === 'array',
    style: children && 'flow',
    items,
  };
}

function itemOf(node: Node): Item {
  const [key, value = node] = node.type === 'property' ? (node.children ?? []) : [];
  return { start: node.offset, end: node.offset + node.length, key: key?.value, spot: spotOf(value) };
}
