import type { FileChange } from '@troupejs/core';
import { plural } from '@troupejs/kit/text';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { chop, hang, wrap } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';

const BRIEF_LINES = 30;
const BRIEF_WRAPS = 3;
const TIMEOUT_MS = 500;

interface Row {
  readonly sign: string;
  readonly number?: number;
  readonly text: string;
}

/** One file's change, with line numbers. Invisible characters are spelled out, since the user may be judging it. */
export function diff({ path, before, after }: FileChange, theme: Theme): Block {
  // A line ending that both sides share is no part of the change.
  const allCrlf = [before, after].every((text = '') => !/(?<!\r)\n/.test(text));
  const [old = '', next = ''] = [before, after].map((text = '') => (allCrlf ? text.replaceAll('\r\n', '\n') : text));
  const rows = hunksOf(old, next).flatMap((hunk, index) => [...(index > 0 ? [GAP] : []), ...rowsOf(hunk)]);
  const count = (sign: string): string => `${sign}${rows.filter((row) => row.sign === sign).length}`;
  const state = before === undefined ? ' (new)' : after === undefined ? ' (deleted)' : '';
  const title = `${theme.path(path)}${state} ${theme.green(count('+'))} ${theme.red(count('-'))}`;
  const digits = String(rows.reduce((most, row) => Math.max(most, row.number ?? 0), 0)).length;

  return (width, whole) => {
    const lines = (whole ? rows : rows.slice(0, BRIEF_LINES)).flatMap(({ sign, number = '', text }) => {
      const paint = sign === '+' ? theme.green : sign === '-' ? theme.red : theme.dim;
      const parts = chop(theme.exact(text), width - digits - 3);
      const shown = whole || parts.length <= BRIEF_WRAPS ? parts : [...parts.slice(0, BRIEF_WRAPS), '…'];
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
