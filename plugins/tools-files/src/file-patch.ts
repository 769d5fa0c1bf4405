export interface HunkLine {
  readonly kind: ' ' | '-' | '+';
  readonly text: string;
  /** It ends its file, with no line end. */
  unterminated?: boolean;
}

export interface Hunk {
  readonly lines: HunkLine[];
  /** Where its author thinks that it starts, from 0. */
  readonly near?: number;
  /** Lines that come, in this order, somewhere ahead of it. */
  readonly anchors: string[];
  atEnd?: boolean;
}

/** The change to one file. Without `from` it is added, without `to` it is deleted, and if they differ it moves. */
export interface FilePatch {
  from?: string;
  to?: string;
  mode?: number;
  readonly hunks: Hunk[];
}

/** Adds a line of a patch to a hunk, if it is one of a hunk's. Editors drop the space of an empty unchanged line. */
export function addHunkLine({ lines }: Hunk, line: string): boolean {
  const [kind = ' '] = line;
  const last = lines.at(-1);
  if (kind === ' ' || kind === '-' || kind === '+') lines.push({ kind, text: line.slice(1) });
  else if (kind === '\\' && last) last.unterminated = true;
  else return false;
  return true;
}

/** Whether the line is one of the empty ones that only part a file's hunks from what `follows`. */
export function isSpacing(lines: readonly string[], index: number, follows: RegExp): boolean {
  let next = index;
  while (lines[next] === '') next++;
  return next > index && follows.test(lines[next] ?? '');
}

export function badLine(index: number, line: string, expected: string): Error {
  return new Error(`Line ${index + 1} of the patch, ${JSON.stringify(line.slice(0, 80))}, should be ${expected}.`);
}
