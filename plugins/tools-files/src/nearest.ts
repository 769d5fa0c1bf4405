import type { Run } from '@troupejs/core';
import { SECRET_MASK } from '@troupejs/kit/contracts';
import { revealed } from '@troupejs/kit/text';
import { mayRead } from '@troupejs/kit/tools';
import { decoded } from './byte-text.ts';

const MOST_LINES_SHOWN = 12;
const LONGEST_LINE = 300;
const MOST_CANDIDATES = 50;
const NEAR_ENOUGH = 0.55;

/** Text that a change looks for is not in its file. `wanted` and `body` are both byte text. */
export class NotFound extends Error {
  constructor(
    message: string,
    readonly wanted: string,
    readonly body: string,
  ) {
    super(message);
  }
}

/** Does the work. If that cannot find its text, the error shows the nearest to an agent that may read the file. */
export async function withHint<T>(run: Run, path: string, work: () => T): Promise<T> {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof NotFound) || !(await mayRead(run, path))) throw error;
    const wanted = decoded(error.wanted);
    const aboutMask = wanted.includes(SECRET_MASK)
      ? `\n${SECRET_MASK} may stand for a key. Match only the text around it.`
      : '';
    throw new Error(error.message + (aboutMask || nearest(wanted, decoded(error.body))), { cause: error });
  }
}

function nearest(wanted: string, text: string): string {
  const lines = text.split(/\r?\n/);
  const block = wanted.trim().split(/\r?\n/).slice(0, MOST_LINES_SHOWN).map(likenessTo);
  const lengths = block.map(({ size }) => size);
  const anchor = lengths.indexOf(Math.max(...lengths));
  const scoreAt = (start: number): number =>
    block.reduce((sum, { size, of }, offset) => sum + size * of(lines[start + offset] ?? ''), 0) /
    lengths.reduce((sum, size) => sum + size, 0);
  const [best] = lines
    .map((line, index) => ({ start: Math.max(0, index - anchor), score: block[anchor]?.of(line) ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_CANDIDATES)
    .map(({ start }) => ({ start, score: scoreAt(start) }))
    .sort((a, b) => b.score - a.score);
  if (!best || !(best.score >= NEAR_ENOUGH)) return '';

  const found = lines.slice(best.start, best.start + block.length);
  const shown = found.map((line, offset) => {
    const rest = line.length > LONGEST_LINE ? ' [The rest of this line is cut.]' : '';
    return `${best.start + offset + 1}\t${revealed(line.slice(0, LONGEST_LINE).toWellFormed())}${rest}`;
  });
  const hasHidden = found.some((line) => revealed(line) !== line);
  const lead = `The nearest text is at line ${best.start + 1}${hasHidden ? ', where \\u{…} is one character that you cannot see' : ''}:`;
  return ['', lead, ...shown].join('\n');
}

/** Text as it looks, whichever quotes, dashes and spaces it is made of. */
export function asItLooks(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[‘’‚‛′]/g, "'")
    .replace(/[“”„‟″]/g, '"')
    .replace(/\p{Pd}/gu, '-')
    .replace(/[\s\p{Cf}]+/gu, '');
}

/** Scores another line from 0 to 1, by the share of this one's pairs of letters that it holds. */
function likenessTo(line: string): { size: number; of: (other: string) => number } {
  const look = asItLooks(line.slice(0, LONGEST_LINE));
  const pairs = Array.from({ length: Math.max(look.length - 1, 0) }, (_, index) => look.slice(index, index + 2));
  return {
    size: pairs.length,
    of(other) {
      const seen = asItLooks(other.slice(0, 4 * LONGEST_LINE));
      if (pairs.length === 0 || seen.includes(look)) return 1;
      return (
        pairs.filter((pair) => seen.includes(pair)).length / Math.max(pairs.length, (pairs.length + seen.length) / 2)
      );
    },
  };
}
