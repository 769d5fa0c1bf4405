import { messageOf, TroupeError, type Environment } from '@troupejs/core';
import { Disk } from '../disk.ts';
import type { Recorded } from '../recorded.ts';
import { Journal, type Direction } from '../store/journal.ts';
import { now, Recent } from '../store/recent.ts';
import { applySteps } from './apply.ts';
import { planMove } from './plan.ts';
import { byPath, storyOf, type Move, type Story } from './story.ts';

/** One message, with what became of the files. */
export interface Chapter extends Recorded, Story {
  /** Its journal has been deleted to make room. */
  readonly isGone: boolean;
}

export interface Outcome {
  readonly chapter: Chapter;
  readonly move: Move;
  readonly wasInterrupted: boolean;
}

/** The recorded messages of one conversation. */
export class Timeline {
  constructor(
    private readonly recorded: readonly Recorded[],
    readonly environment: Environment,
  ) {}

  /** Those that changed anything, oldest first. */
  chapters(): Chapter[] {
    return this.recorded.map((each) => this.chapterOf(each)).filter(hasChanges);
  }

  /** The message that an undo or a redo is about now. */
  next(direction: Direction): Chapter | undefined {
    const chapters = this.chapters();
    const unfinished = chapters.find((chapter) => unfinishedMove(chapter, direction));
    if (unfinished || direction === 'undo') return unfinished ?? chapters.findLast((chapter) => !isUndone(chapter));
    const undoneAt = ({ moves }: Chapter): number => moves.at(-1)?.time ?? 0;
    return chapters.filter(isUndone).sort((a, b) => undoneAt(b) - undoneAt(a))[0];
  }

  move(direction: Direction, recorded: Recorded): Outcome {
    const { environment } = this;
    const [journal, disk] = [new Journal(recorded.journal, environment), new Disk(environment.cwd)];
    journal.claim();
    try {
      const chapter = this.chapterOf(recorded);
      const unfinished = unfinishedMove(chapter, direction);
      const move = unfinished ?? planMove(direction, chapter, journal, disk);
      const { time, steps } = move;
      if (!unfinished) journal.moves.append({ type: 'plan', direction, time, steps, problems: move.problems });
      const since = now();
      const { problems, isDone } = applySteps(steps, journal, disk);
      if (isDone) journal.moves.append({ type: 'done', problems });
      new Recent(environment).append({ journal: journal.id, since, steps });
      const wasInterrupted = unfinished !== undefined;
      return { chapter, move: { ...move, problems: [...move.problems, ...problems], isDone }, wasInterrupted };
    } catch (cause) {
      const message = `The ${direction} could not go on: ${messageOf(cause)}. Put that right, and ${direction} again.`;
      throw new TroupeError('undo-failed', message, { cause });
    } finally {
      journal.close();
    }
  }

  private chapterOf(recorded: Recorded): Chapter {
    const journal = new Journal(recorded.journal, this.environment);
    return { ...recorded, ...storyOf(journal), isGone: !journal.exists };
  }
}

export function isUndone({ moves }: Story): boolean {
  return moves.at(-1)?.direction === 'undo';
}

export function unfinishedMove({ moves }: Story, direction: Direction): Move | undefined {
  const last = moves.at(-1);
  return last?.direction === direction && !last.isDone ? last : undefined;
}

/** What is not covered counts, so that an undo says so and does not take back the message before. Merely to run git touches `.git`. */
function hasChanges({ steps, gaps, caveats, isGone }: Chapter): boolean {
  return isGone || byPath(steps).size > 0 || caveats.length > 0 || gaps.some(({ reason }) => reason !== 'repository');
}
