import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, type Environment } from '@troupejs/core';
import { editJournalFolder } from '../files/index.ts';
import { isRunning, ownBirth } from '../process/identity.ts';
import { readVersion } from './draft.ts';
import { stampOf } from './seen.ts';

const VERSION = 1;
const READY = '.ready';

/** One file's part in a change. Without a `draft` it is deleted, and without a stamp of `before` it is new. */
export interface Step {
  readonly target: string;
  readonly draft?: string;
  readonly before?: string;
}

interface Entry {
  readonly version: number;
  readonly project: string;
  readonly steps: readonly Step[];
}

/** The record of a change that is under way, from which a later run finishes it or clears it away. */
export class Journal {
  private path: string | undefined;

  constructor(
    private readonly steps: readonly Step[],
    environment: Environment,
  ) {
    process.on('exit', this.close);
    const path = join(editJournalFolder(environment), `${process.pid}.${ownBirth()}.${randomUUID()}`);
    const entry: Entry = { version: VERSION, project: environment.projectRoot, steps };
    try {
      mkdirSync(editJournalFolder(environment), { recursive: true, mode: 0o700 });
      writeFileSync(path, JSON.stringify(entry), { mode: 0o600 });
      this.path = path;
    } catch {
      // Where no state can be kept, as in a container with a read-only home, files must still be editable.
    }
  }

  /** Every draft is whole, so from now on the change is to be finished. */
  markReady(): void {
    if (this.path) renameSync(this.path, (this.path += READY));
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    // The mark goes first: a change that has lost some of its drafts must not be finished.
    if (this.path) rmSync(this.path, { force: true });
    removeDrafts(this.steps);
  };
}

/** Settles the changes to this project in the middle of which Troupe was killed, and says what the user should know. */
export async function settleKilledEdits(environment: Environment): Promise<string[]> {
  const folder = editJournalFolder(environment);
  const news: string[] = [];
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const [pid, birth] = name.split('.');
    if (isRunning(Number(pid), birth)) continue;
    const path = join(folder, name);
    const entry = readEntry(path);
    if (entry && (entry.version !== VERSION || entry.project !== environment.projectRoot)) continue;
    if (entry && name.endsWith(READY)) news.push(await finish(entry.steps));
    removeDrafts(entry?.steps ?? []);
    rmSync(path, { force: true });
  }
  return news;
}

async function finish(steps: readonly Step[]): Promise<string> {
  const left: string[] = [];
  for (const { target, draft, before } of steps) {
    if (!existsSync(draft ?? target)) continue;
    try {
      const now = await readVersion(target, target);
      if ((now && stampOf([now.bytes])) !== before) throw new Error('it has changed since');
      if (draft) renameSync(draft, target);
      else if (left.length === 0) rmSync(target);
      else throw new Error('it may be the only copy');
    } catch (error) {
      left.push(`${target} (${messageOf(error)})`);
    }
  }
  const lead = `Troupe was killed in the middle of changing ${steps[0]?.target}${steps.length > 1 ? ' and more files' : ''}.`;
  return `${lead} That change is now complete${left.length > 0 ? `, except for ${left.join(', ')}` : ''}.`;
}

/** One that cannot be read was cut short, before any draft was written. */
function readEntry(path: string): Entry | undefined {
  try {
    const entry = JSON.parse(readFileSync(path, 'utf8')) as Entry;
    return entry.version !== VERSION || entry.steps.every(({ target }) => typeof target === 'string')
      ? entry
      : undefined;
  } catch {
    return undefined;
  }
}

function removeDrafts(steps: readonly Step[]): void {
  for (const { draft } of steps) if (draft && existsSync(draft)) rmSync(draft, { force: true });
}
