import { applyEdits, modify } from 'jsonc-parser';

/**
 * The text with one value set or, with `undefined`, removed, and its comments and layout kept. In a path, -1 is a new
 * last item of a list. With `insert`, a new key goes first, and an item goes ahead of the one at its index.
 */
export function setInJson(
  text: string,
  path: readonly (string | number)[],
  value: unknown,
  { insert = false } = {},
): string {
  const base = text.trim() ? text : '{}\n';
  const indent = /^[ \t]+(?=")/m.exec(base)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const placing = insert ? { getInsertionIndex: () => 0, isArrayInsertion: true } : {};
  return applyEdits(base, modify(base, [...path], value, { formattingOptions, ...placing }));
}
