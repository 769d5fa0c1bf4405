import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import type { Change, Gap, Version } from '../version.ts';
import { Lines } from './lines.ts';
import { Pack, type Extent } from './pack.ts';
import { claimFolder, shelfOf } from './place.ts';

/** A version whose bytes are in a journal's pack. */
export interface Kept extends Extent {
  readonly mode: number;
  readonly hash: string;
}

export interface Step {
  readonly path: string;
  readonly before?: Kept;
  readonly after?: Kept;
}

/** Orders the steps of calls that ran side by side. */
export type TimedStep = Step & { readonly time: number };

export type Direction = 'undo' | 'redo';

/** A `start` without its `end` is a call that Troupe did not live to see the end of. */
export type CallEntry =
  | { readonly type: 'start' }
  | { readonly type: 'end'; readonly steps: readonly TimedStep[]; readonly gaps: readonly Gap[] }
  /** A `caveat` tells of what is never covered, and a `lapse` of calls that should have been recorded. */
  | { readonly type: 'caveat' | 'lapse'; readonly text: string };

export interface Problem {
  readonly path: string;
  readonly why: string;
}

/** The plan is written before any file is touched, and `done` after the last. */
export type MoveEntry =
  | {
      readonly type: 'plan';
      readonly direction: Direction;
      readonly time: number;
      readonly steps: readonly Step[];
      readonly problems: readonly Problem[];
    }
  | { readonly type: 'done'; readonly problems: readonly Problem[] };

/** What the calls of one message did to the files, and each undo or redo of that since. */
export class Journal {
  readonly folder: string;
  readonly calls: Lines<CallEntry>;
  readonly moves: Lines<MoveEntry>;
  private readonly extents = new Map<string, Extent>();
  private openPack: Pack | undefined;
  private release: (() => void) | undefined;

  constructor(
    readonly id: string,
    environment: Environment,
  ) {
    this.folder = join(shelfOf('journals', environment), id);
    this.calls = new Lines(join(this.folder, 'calls.jsonl'));
    this.moves = new Lines(join(this.folder, 'moves.jsonl'));
  }

  get exists(): boolean {
    return existsSync(this.folder);
  }

  get pack(): Pack {
    return (this.openPack ??= new Pack(this.folder));
  }

  /** Makes this the one writer, until it is closed. */
  claim(): void {
    const claim = claimFolder(this.folder);
    if ('holder' in claim) {
      const message = `Process ${claim.holder} is still at work on that conversation's files. Wait for it, or interrupt it.`;
      throw new TroupeError('undo-busy', message);
    }
    this.release = claim.release;
  }

  keep({ path, before, after }: Change): Step {
    return { path, before: before && this.keepVersion(before), after: after && this.keepVersion(after) };
  }

  load({ path, before, after }: Step): Change {
    return { path, before: before && this.loadVersion(before), after: after && this.loadVersion(after) };
  }

  close(): void {
    this.openPack?.close();
    this.release?.();
    this.openPack = this.release = undefined;
  }

  private keepVersion({ mode, bytes }: Version): Kept {
    const hash = hashOf(bytes);
    const extent = this.extents.get(hash) ?? this.pack.add(bytes);
    this.extents.set(hash, extent);
    return { mode, hash, ...extent };
  }

  loadVersion({ mode, hash, at, size }: Kept): Version {
    const bytes = this.pack.read({ at, size });
    if (hashOf(bytes) !== hash) throw new TroupeError('undo-damaged', `The copy in ${this.folder} is damaged.`);
    this.extents.set(hash, { at, size });
    return { mode, bytes };
  }
}

export function isSameKept(one: Kept | undefined, other: Kept | undefined): boolean {
  return one?.mode === other?.mode && one?.hash === other?.hash;
}

function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64url').slice(0, 22);
}
