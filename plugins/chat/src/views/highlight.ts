import { refractor } from 'refractor';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';
import type { Style, Theme } from '../terminal/theme.ts';

type Node = ReturnType<typeof refractor.highlight>['children'][number];

/** Grammars are regular expressions, which a minified file can keep busy for seconds. */
const LONGEST_CODE = 50_000;
const LONGEST_LINE = 1000;

const KINDS: readonly (readonly [Style, RegExp])[] = [
  ['dim', /^(comment|prolog|doctype|coord)$/],
  ['magenta', /^(keyword|atrule|important|tag)$/],
  ['green', /^(string|char|attr-value|regex|inserted)$/],
  ['yellow', /^(number|boolean|constant|symbol|attr-name)$/],
  ['blue', /^(function|selector|title)$/],
  ['cyan', /^(class-name|builtin|property|variable)$/],
  ['red', /^deleted$/],
];

export function highlight(code: string, language: string, theme: Theme): string[] {
  const lines = code.split('\n');
  for (const grammar of [tsx, toml]) refractor.register(grammar);
  const isTooLong = code.length > LONGEST_CODE || lines.some((line) => line.length > LONGEST_LINE);
  if (isTooLong || !refractor.registered(language)) return lines;

  const paint = (node: Node, style: Style | undefined): string => {
    if (node.type === 'text') return style ? node.value.split('\n').map(theme[style]).join('\n') : node.value;
    if (node.type !== 'element') return '';
    const classes = node.properties.className as string[];
    const own = KINDS.find(([, kind]) => classes.some((name) => kind.test(name)))?.[0];
    return node.children.map((child) => paint(child, own ?? style)).join('');
  };
  const { children } = refractor.highlight(code, language);
  return children
    .map((node) => paint(node, undefined))
    .join('')
    .split('\n');
}
