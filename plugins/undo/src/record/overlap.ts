import type { Environment } from '@troupejs/core';
import { Disk } from '../disk.ts';
import { Journal, type Step } from '../store/journal.ts';
import { now, Recent, type Taken } from '../store/recent.ts';
import { isSame, type Change } from '../version.ts';

export type TimedChange = Change & { readonly time: number };

type Rival = Omit<Taken, 'steps'> & { readonly step: Step };

/** The time that one call takes, in which other calls, of this tree or of another conversation, may change files too. */
export class Overlap {
  readonly since = now();
  private readonly recent: Recent;
  private readonly offset: number;

  constructor(private readonly environment: Environment) {
    this.recent = new Recent(environment);
    this.offset = this.recent.size;
  }

  /** The changes that were seen around this call, less what others have taken as theirs meanwhile. */
  *ownOf(changes: Iterable<Change>): Generator<TimedChange> {
    const rivals = new Map<string, Rival[]>();
    for (const { steps, ...taken } of this.recent.read(this.offset)) {
      for (const step of steps) rivals.set(step.path, [...(rivals.get(step.path) ?? []), { ...taken, step }]);
    }
    for (const change of changes) {
      const others = rivals.get(change.path);
      const parts = others ? this.between(change, others) : [{ ...change, time: now() }];
      yield* parts.filter(({ before, after }) => !isSame(before, after));
    }
  }

  take(journal: Journal, steps: readonly Step[]): void {
    this.recent.append({ journal: journal.id, since: this.since, steps });
  }

  /** What happened to one file before, between and after the others' steps. */
  private between({ path, before }: Change, rivals: readonly Rival[]): TimedChange[] {
    const parts: TimedChange[] = [];
    let known = before;
    for (const { journal: id, since, step } of rivals) {
      const journal = new Journal(id, this.environment);
      try {
        const theirs = journal.load(step);
        // A call that began earlier has seen all that this one saw.
        if (since > this.since) parts.push({ path, before: known, after: theirs.before, time: since });
        known = theirs.after;
      } finally {
        journal.close();
      }
    }
    // Read anew, because the last of them may have come after this call's snapshot.
    return [...parts, { path, before: known, after: new Disk(this.environment.cwd).version(path), time: now() }];
  }
}
