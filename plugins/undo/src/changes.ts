import { isUtf8 } from 'node:buffer';
import type { FileChange } from '@troupejs/core';
import { plural, revealed } from '@troupejs/kit/text';
import { structuredPatch } from 'diff';
import { shown } from './disk.ts';
import { byPath, toReverse } from './restore/story.ts';
import type { Timeline } from './restore/timeline.ts';
import { Journal, type Kept } from './store/journal.ts';
import { concernsFile, isFolder, isLink, type Change, type Version } from './version.ts';

const DIFF_TIMEOUT_MS = 2000;

/** What the conversation's calls changed, less what is undone. A file that the user changed in between comes in parts. */
export function* changesOf(timeline: Timeline): Generator<Change> {
  const homes = new Map<Kept | undefined, string>();
  const steps = timeline.chapters().flatMap((chapter) => {
    const standing = [...toReverse(chapter, 'undo').values()].flat();
    for (const { before, after } of standing) homes.set(before, chapter.journal).set(after, chapter.journal);
    return standing;
  });
  const load = (kept: Kept | undefined): Version | undefined => {
    if (!kept || isFolder(kept)) return undefined;
    const journal = new Journal(homes.get(kept) ?? '', timeline.environment);
    try {
      return journal.loadVersion(kept);
    } finally {
      journal.close();
    }
  };
  for (const [path, parts] of [...byPath(steps)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    for (const { before, after } of parts.filter(concernsFile))
      yield { path, before: load(before), after: load(after) };
  }
}

/** As git writes it. */
export function asPatch({ path, before, after }: Change): string {
  const [from, to] = [shown(`a/${path}`), shown(`b/${path}`)];
  const lines = [`diff --git ${from} ${to}`, ...modeLines(before, after)];
  const [old, next] = [textOf(before), textOf(after)];
  const [oldName, newName] = [before ? from : '/dev/null', after ? to : '/dev/null'];
  if (old === undefined || next === undefined) {
    const isAlike = before && after?.bytes.equals(before.bytes);
    return [...lines, ...(isAlike ? [] : [`Binary files ${oldName} and ${newName} differ`])].join('\n');
  }
  if (old === next) return lines.join('\n');
  const patch = structuredPatch('', '', old, next, '', '', { context: 3, timeout: DIFF_TIMEOUT_MS });
  if (!patch) return [...lines, `Files ${oldName} and ${newName} differ in too many lines to compare`].join('\n');
  const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: body }) => [
    `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
    ...body.map(harmless),
  ]);
  return [...lines, `--- ${oldName}`, `+++ ${newName}`, ...hunks].join('\n');
}

/** For the chat, which shows only text, and so gets the rest in words. */
export function asFileChange({ path, before, after }: Change, root: string): FileChange {
  const hasOtherMode = before && after && before.mode !== after.mode;
  const describe = (version: Version): string => {
    if (isLink(version)) return `(a link to ${version.bytes.toString()})\n`;
    const mode = hasOtherMode ? `(mode ${(version.mode & 0o7777).toString(8)})\n` : '';
    return mode + (textOf(version) ?? `(${plural(version.bytes.length, 'byte')} of binary data)\n`);
  };
  return { path: `${root}/${path}`, before: before && describe(before), after: after && describe(after) };
}

function modeLines(before: Version | undefined, after: Version | undefined): string[] {
  const [old, next] = [before?.mode.toString(8), after?.mode.toString(8)];
  if (old === next) return [];
  if (old && next) return [`old mode ${old}`, `new mode ${next}`];
  return [old ? `deleted file mode ${old}` : `new file mode ${next}`];
}

function textOf(version: Version | undefined): string | undefined {
  if (!version) return '';
  return isUtf8(version.bytes) && !version.bytes.includes(0) ? version.bytes.toString() : undefined;
}

/** Controls are spelled out, apart from a tab and the CR that ends a line. */
function harmless(line: string): string {
  return line.replace(/(?!\r$)\p{Cc}/gu, revealed);
}
