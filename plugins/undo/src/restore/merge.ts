import { diffArrays } from 'diff';
import { isFile, isSame, type Change, type Version } from '../version.ts';

export const CONFLICT = Symbol('conflict');

const DIFF_TIMEOUT_MS = 2000;

/** Lines of the base, from `start` up to `end`, and what takes their place. */
interface Hunk {
  readonly start: number;
  end: number;
  text: string;
}

/** Makes a change to a file that may have been changed otherwise since, and keeps those other changes. */
export function carry({ before, after }: Change, current: Version | undefined): Version | undefined | typeof CONFLICT {
  if (isSame(current, before)) return after;
  if (isSame(current, after) || isSame(before, after)) return current;
  if (!before || !after || !current || ![before, after, current].every(isFile)) return CONFLICT;
  const bytes = mergeBytes(before.bytes, current.bytes, after.bytes);
  // Each permission is the user's, unless the change turns it over.
  const turned = before.mode ^ after.mode;
  return bytes ? { mode: (current.mode & ~turned) | (after.mode & turned), bytes } : CONFLICT;
}

function mergeBytes(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  if (base.equals(ours)) return theirs;
  if (base.equals(theirs) || ours.equals(theirs)) return ours;
  if ([base, ours, theirs].some((bytes) => bytes.includes(0))) return undefined;
  const lines = linesOf(base);
  const [own, other] = [hunksOf(lines, linesOf(ours)), hunksOf(lines, linesOf(theirs))];
  if (!own || !other) return undefined;

  let merged = '';
  let last: Hunk | undefined;
  for (const hunk of [...own, ...other].sort((a, b) => a.start - b.start)) {
    if (last?.start === hunk.start && last.end === hunk.end && last.text === hunk.text) continue;
    // As with git, changes to neighbouring lines are taken to depend on each other.
    if (last && hunk.start <= last.end) return undefined;
    merged += lines.slice(last?.end, hunk.start).join('') + hunk.text;
    last = hunk;
  }
  return Buffer.from(merged + lines.slice(last?.end).join(''), 'latin1');
}

/** Latin-1 has a character for each byte, so every encoding and line ending comes through as it was. */
function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function hunksOf(base: string[], lines: string[]): Hunk[] | undefined {
  const parts = diffArrays(base, lines, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let place = 0;
  let open: Hunk | undefined;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) hunks.push((open = { start: place, end: place, text: '' }));
    if (!added) place += value.length;
    if (open) open.end = place;
    if (open && added) open.text += value.join('');
  }
  return hunks;
}
