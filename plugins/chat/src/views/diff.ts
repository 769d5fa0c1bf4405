import type { FileChange } from '@troupejs/core';
import { plural } from '@troupejs/kit/text';
import { diffWordsWithSpace, structuredPatch, type StructuredPatchHunk } from 'diff';
import { chopAtWords, fit, hang, wrap } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';

const BRIEF_LINES = 30;
const BRIEF_WRAPS = 3;
const TIMEOUT_MS = 500;
/** Lines that differ in more words than this are other lines, and not changed ones. */
const MOST_CHANGED_WORDS = 12;

interface Row {
  readonly sign: string;
  readonly number?: number;
  readonly text: string;
  /** The line that this one replaces, or is replaced by. */
  partner?: string;
}

/** One file's change, with line numbers. Invisible characters are spelled out, since the user may be judging it. */
export function diff({ path, before, after }: FileChange, theme: Theme): Block {
  // A line ending that both sides share is no part of the change.
  const allCrlf = [before, after].every((text = '') => !/(?<!\r)\n/.test(text));
  const [old = '', next = ''] = [before, after].map((text = '') => (allCrlf ? text.replaceAll('\r\n', '\n') : text));
  const rows = hunksOf(old, next).flatMap((hunk, index) => [...(index > 0 ? [GAP] : []), ...paired(rowsOf(hunk))]);
  const count = (sign: string): string => `${sign}${rows.filter((row) => row.sign === sign).length}`;
  const state = before === undefined ? ' (new)' : after === undefined ? ' (deleted)' : '';
  const title = `${theme.path(path)}${state} ${theme.green(count('+'))} ${theme.red(count('-'))}`;
  const digits = String(rows.reduce((most, row) => Math.max(most, row.number ?? 0), 0)).length;

  return (width, whole) => {
    const lines = (whole ? rows : rows.slice(0, BRIEF_LINES)).flatMap(({ sign, number = '', text, partner }) => {
      const paint = sign === '+' ? theme.green : sign === '-' ? theme.red : theme.dim;
      const parts = markedParts(theme.exact(text), partner && theme.exact(partner), width - digits - 3, theme);
      // A long line that is unchanged must not push the change out of sight.
      const isCut = sign === ' ' && parts.length > 1;
      const shown = isCut
        ? [fit(parts.join(''), width - digits - 3)]
        : whole || parts.length <= BRIEF_WRAPS
          ? parts
          : [...parts.slice(0, BRIEF_WRAPS), '…'];
      return hang(`${theme.dim(String(number).padStart(digits))} ${paint(sign)} `, shown.map(paint));
    });
    const hidden = whole ? 0 : rows.length - BRIEF_LINES;
    const more = hidden > 0 ? [theme.dim(`… ${plural(hidden, 'more line')} (ctrl+o)`)] : [];
    return [...wrap('', title, width), ...lines, ...more];
  };
}

const GAP: Row = { sign: '⋮', text: '' };

function hunksOf(before: string, after: string): StructuredPatchHunk[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, timeout: TIMEOUT_MS });
  if (patch) return patch.hunks;
  const signed = (sign: string, text: string): string[] => text.split('\n').map((line) => sign + line);
  const lines = [...signed('-', before), ...signed('+', after)];
  return [{ oldStart: 1, newStart: 1, oldLines: 0, newLines: 0, lines }];
}

function rowsOf({ lines, oldStart, newStart }: StructuredPatchHunk): Row[] {
  let [old, next] = [oldStart, newStart];
  return lines.map((line) => {
    const [sign, text] = [line.charAt(0), line.slice(1)];
    if (sign === '\\') return { sign: ' ', text: text.trim() };
    const number = sign === '-' ? old : next;
    if (sign !== '+') old++;
    if (sign !== '-') next++;
    return { sign, number, text };
  });
}

/** Where as many lines are added as were just removed, each is taken for a change of the one in its place. */
function paired(rows: Row[]): Row[] {
  const signs = rows.map(({ sign }) => sign).join('');
  for (const { 1: removed = '', 2: added = '', index } of signs.matchAll(/(?<!-)(-+)(\++)/g)) {
    if (removed.length !== added.length) continue;
    for (let row = index; row < index + removed.length; row++) {
      const [old, next] = [rows[row], rows[row + removed.length]] as [Row, Row];
      [old.partner, next.partner] = [next.text, old.text];
    }
  }
  return rows;
}

/** A line in pieces that fit, with the words that its partner lacks in reverse video. */
function markedParts(line: string, partner: string | undefined, width: number, theme: Theme): string[] {
  const [text = '', other] = [line, partner].map((each) => each?.replaceAll('\t', '    '));
  const parts = chopAtWords(text, width);
  const changes = other && diffWordsWithSpace(other, text, { maxEditLength: MOST_CHANGED_WORDS });
  const own = changes ? changes.filter(({ removed }) => !removed) : [];
  if (!own.some(({ added, value }) => !added && value.trim())) return parts;
  let marks = own.map(({ added, value }) => (added ? '+' : ' ').repeat(value.length)).join('');
  return parts.map((part) => {
    const runs = [...marks.slice(0, part.length).matchAll(/\++| +/g)];
    marks = marks.slice(part.length);
    return runs
      .map(({ 0: run, index }) => (run.startsWith('+') ? theme.inverse : String)(part.slice(index, index + run.length)))
      .join('');
  });
}
