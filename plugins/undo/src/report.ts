import { plural } from '@troupejs/kit/text';
import { shown } from './disk.ts';
import type { Move } from './restore/story.ts';
import type { Chapter, Outcome, Timeline } from './restore/timeline.ts';
import { isSameKept, type Direction, type Step } from './store/journal.ts';
import { concernsFile, type Reason } from './version.ts';

const MOST_LISTED = 40;

const REASONS: Readonly<Record<Reason, string>> = {
  ignored: 'it is ignored',
  large: 'it is too large',
  unreadable: 'it cannot be read',
  special: 'it is no ordinary file',
  outside: 'it is outside the workspace',
  'moved-in': 'it was moved here from a place that is not covered, and may be the only copy',
  repository: 'commits, branches and what is staged stay as they are',
};

export const LIMITS = 'Undo does not cover ignored or very large files, or anything outside the workspace.';

export interface Report {
  readonly text: string;
  /** `false` when something that should be covered stays as it is. */
  readonly isWhole: boolean;
}

/** Undoes or redoes one message, and says what came of it. */
export function moveNext(direction: Direction, timeline: Timeline): Report {
  const chapter = timeline.next(direction);
  const report = chapter
    ? moveChapter(direction, chapter, timeline)
    : { text: `Nothing to ${direction}.`, isWhole: true };
  return direction === 'undo' ? { ...report, text: `${report.text}\n${LIMITS}` } : report;
}

export function moveChapter(direction: Direction, chapter: Chapter, timeline: Timeline): Report {
  if (chapter.isGone) return { text: goneNote(chapter), isWhole: false };
  const outcome = timeline.move(direction, chapter);
  const { problems, isDone } = outcome.move;
  const lines = [
    headline(outcome),
    ...shortened(filesMoved(outcome.move).map((step) => `  ${verbFor(step)} ${shown(step.path)}`)),
    ...problems.map(({ path, why }) => `Left alone: ${shown(path)} (${why})`),
    ...(isDone ? [] : [`Put that right, and ${direction} again to finish.`]),
    ...(direction === 'undo' ? notCovered([chapter]) : []),
  ];
  return { text: lines.join('\n'), isWhole: problems.length === 0 && !(direction === 'undo' && chapter.hasLapse) };
}

export function notCovered(chapters: readonly Chapter[]): string[] {
  const gaps = chapters.flatMap((chapter) => chapter.gaps);
  const lines = new Set(gaps.map(({ path, reason }) => `Not covered: ${shown(path)} (${REASONS[reason]})`));
  const notes = new Set(chapters.flatMap((chapter) => (chapter.isGone ? goneNote(chapter) : chapter.caveats)));
  return [...shortened([...lines]), ...notes];
}

export function filesMoved({ steps, problems }: Move): Step[] {
  const leftAlone = new Set(problems.map(({ path }) => path));
  return steps.filter(
    (step) => concernsFile(step) && !isSameKept(step.before, step.after) && !leftAlone.has(step.path),
  );
}

export function shortened(lines: readonly string[]): string[] {
  const more = lines.length - MOST_LISTED;
  return more > 0 ? [...lines.slice(0, MOST_LISTED), `  and ${more} more`] : [...lines];
}

function headline({ chapter: { title }, move, wasInterrupted }: Outcome): string {
  if (move.steps.length === 0)
    return `No file of "${title}" could be ${move.direction === 'undo' ? 'taken back' : 'restored'}.`;
  const files = plural(filesMoved(move).length, 'file');
  const verb = wasInterrupted ? `Finished the ${move.direction} of` : move.direction === 'undo' ? 'Undid' : 'Redid';
  return `${verb} "${title}": ${files}.`;
}

function verbFor({ before, after }: Step): string {
  return after ? (before ? 'changed ' : 'restored') : 'removed ';
}

function goneNote({ title }: Chapter): string {
  return `The record of "${title}" is no longer kept, so its files stay as they are.`;
}
