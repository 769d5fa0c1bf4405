import type { FieldChange } from '@troupejs/kit/contracts';

/** One kind of file. A change touches only the characters that it has to. */
export interface Syntax {
  read(text: string): unknown;
  change(text: string, change: FieldChange): string;
}

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A value, and where it stands in the text. */
export interface Spot extends Range {
  /** Only for a scalar. */
  readonly value?: unknown;
  readonly isList?: boolean;
  /** `flow` is in brackets, and `block` is YAML's line for each item. Absent for a scalar. */
  readonly style?: 'flow' | 'block';
  readonly items: readonly Item[];
}

/** An item of a list, or a key together with its value. */
export interface Item extends Range {
  readonly key?: string;
  readonly spot: Spot;
}

export function splice(text: string, { start, end }: Range, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function insert(text: string, at: number, addition: string): string {
  return splice(text, { start: at, end: at }, addition);
}

/** The line that holds this offset, without its ending. */
export function lineAt(text: string, offset: number): Range {
  const start = Math.max(text.lastIndexOf('\n', offset - 1), text.lastIndexOf('\r', offset - 1)) + 1;
  return { start: offset === 0 ? 0 : start, end: offset + text.slice(offset).search(/[\r\n]|$/) };
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}
