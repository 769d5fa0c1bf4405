import { encoded, type ByteText } from './byte-text.ts';
import type { Hunk } from './file-patch.ts';
import { NotFound } from './nearest.ts';

/** The body of a file after its hunks. Unchanged lines keep their own bytes and line ends. */
export function applyHunks({ body, eol }: ByteText, hunks: readonly Hunk[], path: string): string {
  const lines = body.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const parts: string[][] = [];
  let endsBare = body !== '' && !body.endsWith('\n');
  let cursor = 0;
  for (const [index, hunk] of hunks.entries()) {
    const start = locate(hunk, lines, cursor, `Hunk ${index + 1} for ${path}`);
    parts.push(lines.slice(cursor, start));
    cursor = start;
    for (const { kind, text } of hunk.lines) {
      if (kind !== '-') parts.push([kind === '+' ? encoded(text) + eol : (lines[cursor] ?? '')]);
      if (kind !== '+') cursor++;
    }
    const marked = hunk.lines.filter((line) => line.unterminated);
    if (marked.length > 0 && cursor === lines.length) endsBare = marked.some((line) => line.kind !== '-');
  }
  const result = [...parts, lines.slice(cursor)].flat().map((line) => (line.endsWith('\n') ? line : line + eol));
  return endsBare ? result.join('').replace(/\r?\n$/, '') : result.join('');
}

function locate(hunk: Hunk, lines: readonly string[], cursor: number, name: string): number {
  const from = hunk.anchors.reduce((after, anchor) => {
    const wanted = encoded(anchor);
    const found = lines.findIndex((line, index) => index >= after && line.includes(wanted));
    if (found >= 0) return found;
    // Several hunks in one function each name it, though the first has already passed that line.
    if (lines.some((line) => line.includes(wanted))) return after;
    throw new Error(`${name} comes after ${JSON.stringify(anchor)}, which is not in the file. No file was changed.`);
  }, cursor);

  const old = hunk.lines.filter(({ kind }) => kind !== '+').map(({ text }) => encoded(text));
  const { near, atEnd, anchors } = hunk;
  if (old.length === 0) {
    const wanted = near ?? (anchors.length > 0 && !atEnd ? from + 1 : Infinity);
    return Math.min(Math.max(wanted, cursor), lines.length);
  }

  const starts = findBlock(old, lines, from).filter((start) => !atEnd || start + old.length === lines.length);
  if (starts.length > 1 && near === undefined && anchors.length === 0) {
    throw new Error(`${name} fits in ${starts.length} places. No file was changed. Give more unchanged lines.`);
  }
  const [best] = near === undefined ? starts : starts.toSorted((a, b) => Math.abs(a - near) - Math.abs(b - near));
  if (best !== undefined) return best;
  const message = `${name} does not match the file. No file was changed. Read it, and give the hunks in its order.`;
  throw new NotFound(message, old.join('\n'), lines.join(''));
}

/** Every exact match or, if there is none, every match that differs only in the blanks that end lines. */
function findBlock(block: readonly string[], lines: readonly string[], from: number): number[] {
  for (const ignored of ['\r\n', '\r\n \t']) {
    const trim = (line: string): string => {
      let end = line.length;
      while (end > 0 && ignored.includes(line.charAt(end - 1))) end--;
      return line.slice(0, end);
    };
    const [wanted, present] = [block.map(trim), lines.map(trim)];
    const starts = [...present.keys()].filter(
      (start) => start >= from && wanted.every((line, offset) => present[start + offset] === line),
    );
    if (starts.length > 0) return starts;
  }
  return [];
}
