import { isSameKept, type Direction, type Journal, type Problem, type Step } from '../store/journal.ts';
import type { Gap } from '../version.ts';

const CUT_SHORT = 'The end of a call was not recorded, so what that call changed stays as it is.';

/** An undo or a redo. */
export interface Move {
  readonly direction: Direction;
  readonly time: number;
  readonly steps: readonly Step[];
  readonly problems: readonly Problem[];
  readonly isDone: boolean;
}

/** What a journal tells. */
export interface Story {
  readonly steps: readonly Step[];
  readonly gaps: readonly Gap[];
  readonly caveats: readonly string[];
  /** Some calls were not recorded, as one of the caveats says. */
  readonly hasLapse: boolean;
  readonly moves: readonly Move[];
}

export function storyOf(journal: Journal): Story {
  const entries = journal.calls.read();
  const ends = entries.filter((entry) => entry.type === 'end');
  const isCutShort = entries.filter(({ type }) => type === 'start').length > ends.length;
  const caveats = entries.flatMap((entry) => ('text' in entry ? entry.text : []));
  return {
    steps: ends.flatMap(({ steps }) => steps).sort((a, b) => a.time - b.time),
    gaps: ends.flatMap(({ gaps }) => gaps),
    caveats: isCutShort ? [...caveats, CUT_SHORT] : caveats,
    hasLapse: isCutShort || entries.some(({ type }) => type === 'lapse'),
    moves: movesOf(journal),
  };
}

export function movesOf(journal: Journal): Move[] {
  const moves: Move[] = [];
  for (const entry of journal.moves.read()) {
    const move = entry.type === 'plan' ? { ...entry, problems: [] } : moves.pop();
    if (move) moves.push({ ...move, problems: [...move.problems, ...entry.problems], isDone: entry.type === 'done' });
  }
  return moves;
}

/** By path, the steps that a move has to reverse: those of the calls or, once it has been moved, that of the last move. */
export function toReverse({ steps, moves }: Story, direction: Direction): Map<string, Step[]> {
  const pending = direction === 'undo' ? byPath(steps) : new Map<string, Step[]>();
  for (const move of moves) {
    const leftAlone = new Set(move.problems.map(({ path }) => path));
    for (const step of move.steps.filter(({ path }) => !leftAlone.has(path))) {
      if (move.direction === direction) pending.delete(step.path);
      else pending.set(step.path, [step]);
    }
  }
  return pending;
}

/** Steps that follow each other directly become one. A path keeps several only if somebody changed it in between. */
export function byPath(steps: readonly Step[]): Map<string, Step[]> {
  const paths = new Map<string, Step[]>();
  for (const step of steps) {
    const own = paths.get(step.path) ?? [];
    const first = own.length > 0 && isSameKept(own.at(-1)?.after, step.before) ? own.pop() : step;
    if (!isSameKept(first?.before, step.after)) own.push({ path: step.path, before: first?.before, after: step.after });
    if (own.length > 0) paths.set(step.path, own);
    else paths.delete(step.path);
  }
  return paths;
}
