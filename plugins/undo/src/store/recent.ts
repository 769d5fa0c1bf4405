import { dirname, join } from 'node:path';
import type { Environment } from '@troupejs/core';
import type { Step } from './journal.ts';
import { Lines } from './lines.ts';
import { keyOfWorkspace, makePrivateFolder, shelfOf } from './place.ts';

/** Changes that a journal has taken as its own. */
export interface Taken {
  readonly journal: string;
  /** When the call that made them began. */
  readonly since: number;
  readonly steps: readonly Step[];
}

/** Shared by every conversation in a workspace, in any process, so that no change is taken for two calls' work. */
export class Recent extends Lines<Taken> {
  private readonly folder: string;

  constructor(environment: Environment) {
    const path = join(shelfOf('recent', environment), keyOfWorkspace(environment), 'taken.jsonl');
    super(path);
    this.folder = dirname(path);
  }

  override append(taken: Taken): void {
    if (taken.steps.length === 0) return;
    makePrivateFolder(this.folder);
    super.append(taken);
  }
}

/** A clock that all processes share, and that is never set back. */
export function now(): number {
  return Number(process.hrtime.bigint() / 1000n);
}
