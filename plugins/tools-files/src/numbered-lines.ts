import { setImmediate as nextTurn } from 'node:timers/promises';
import type { StandardTools } from '@troupejs/kit/contracts';
import { ALL_LINES, type LineRange } from '@troupejs/kit/edits';
import { Page } from './page.ts';
import { recordsOf } from './records.ts';

const MAX_LINES = 2000;
const LONGEST_LINE = 10_000;
const TIMEOUT_MS = 30_000;
const CHUNKS_BETWEEN_PAUSES = 64;

/** One page of a text. `lines` is absent when it holds none, or one that had to be cut. */
export async function numberedLines(
  chunks: Iterable<string>,
  { offset = 1, limit = MAX_LINES }: StandardTools['read'],
  signal: AbortSignal,
): Promise<{ text: string; lines?: LineRange }> {
  const first = Math.max(offset, 1);
  const page = new Page(limit > 0 ? Math.min(limit, MAX_LINES) : MAX_LINES);
  const deadline = performance.now() + TIMEOUT_MS;
  let [number, batches, hasCutLine] = [0, 0, false];
  for await (const lines of recordsOf(chunks, '\n', LONGEST_LINE)) {
    // The chunks are read synchronously, so without a pause nothing could interrupt a long file.
    if (++batches % CHUNKS_BETWEEN_PAUSES === 0) await nextTurn();
    signal.throwIfAborted();
    if (performance.now() > deadline) throw new Error('Reading took more than 30 s. Search the file instead.');
    for (const line of lines) {
      if (++number < first) continue;
      if (!page.add(`${number}\t${shown(line)}`)) break;
      hasCutLine ||= line.length > LONGEST_LINE;
    }
    if (page.overflowed) break;
  }
  const empty = number === 0 ? 'The file is empty.' : `The file ends at line ${number}.`;
  const text = page.text({ empty, more: `The file goes on at line ${number}.` });
  if (hasCutLine || (page.lines.length === 0 && number > 0)) return { text };
  return { text, lines: [first, page.overflowed ? number - 1 : ALL_LINES[1]] };
}

function shown(line: string): string {
  if (line.length <= LONGEST_LINE) return line.replace(/\r$/, '');
  return `${line.slice(0, LONGEST_LINE).toWellFormed()} [The rest of this line is cut.]`;
}
