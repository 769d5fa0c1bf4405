import { createHash } from 'node:crypto';
import { relative } from 'node:path';
import { defineSlot, type Run } from '@troupejs/core';
import { earlierSessionSlot } from '../contracts/index.ts';
import { isInside } from '../files/index.ts';

/** The first and the last, from 1. */
export type LineRange = readonly [first: number, last: number];

/** What an agent knows of a file. */
export interface Seen {
  /** By content and not by time, so that a formatter or a checkout that changes nothing stops no edit. */
  readonly stamp: string;
  readonly unread: readonly LineRange[];
}

export const ALL_LINES: LineRange = [1, Number.MAX_SAFE_INTEGER];
const EVENT = 'seen';

/** Every copy of the kit shares this, so its shape is fixed: by conversation id, then by path. */
const seenSlot = defineSlot<Map<string, Map<string, Seen>>>('seenFiles');

export function stampOf(chunks: Iterable<Uint8Array>): string {
  const hash = createHash('sha256');
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest('base64');
}

/** Notes that the agent knows all of this version of a file or, with `undefined`, that it knows none. */
export function markSeen(run: Run, realPath: string, bytes: Buffer | undefined): void {
  remember(run, realPath, bytes && { stamp: stampOf([bytes]), unread: [] });
}

/** Notes that the agent was shown a version of a file, and which of its lines in full. Reads of one version add up. */
export function markShown(run: Run, realPath: string, stamp: string, lines?: LineRange): void {
  const earlier = seenOf(run, realPath);
  const unread = earlier?.stamp === stamp ? earlier.unread : [ALL_LINES];
  remember(run, realPath, { stamp, unread: lines ? unread.flatMap((range) => without(range, lines)) : unread });
}

/** Notes the agent's own change to a file that it knew. Lines have moved, so those of a part no longer add up. */
export function markChanged(run: Run, realPath: string, bytes: Buffer | undefined): void {
  const isWhole = seenOf(run, realPath)?.unread.length === 0;
  remember(run, realPath, bytes && { stamp: stampOf([bytes]), unread: isWhole ? [] : [ALL_LINES] });
}

export function seenOf(run: Run, realPath: string): Seen | undefined {
  return filesOf(run).get(keyOf(run, realPath));
}

function without([first, last]: LineRange, [from, to]: LineRange): LineRange[] {
  const rests: LineRange[] = [
    [first, Math.min(last, from - 1)],
    [Math.max(first, to + 1), last],
  ];
  return rests.filter(([start, end]) => start <= end);
}

function remember(run: Run, realPath: string, seen: Seen | undefined): void {
  const [files, path] = [filesOf(run), keyOf(run, realPath)];
  if (JSON.stringify(files.get(path)) === JSON.stringify(seen)) return;
  if (seen) files.set(path, seen);
  else files.delete(path);
  run.emit({ type: 'custom', name: EVENT, data: { path, ...seen } });
}

/** Relative, so that it still holds after the project has been renamed. */
function keyOf({ cwd }: Run, realPath: string): string {
  return isInside(cwd, realPath) ? relative(cwd, realPath) : realPath;
}

/** Kept with the top-level conversation, because a subagent's own closes after each task. */
function filesOf({ root, conversation: { id }, services }: Run): Map<string, Seen> {
  const byConversation = root.conversation.state(seenSlot, () => new Map());
  let files = byConversation.get(id);
  if (files) return files;
  byConversation.set(id, (files = new Map()));
  for (const data of services.find(earlierSessionSlot)?.events(id, EVENT) ?? []) {
    const { path = '', stamp, unread } = Object(data) as Partial<Seen> & { path?: string };
    if (typeof stamp === 'string' && Array.isArray(unread) && unread.every(Array.isArray))
      files.set(path, { stamp, unread });
    else files.delete(path);
  }
  return files;
}
