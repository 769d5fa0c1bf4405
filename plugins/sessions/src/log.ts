import { appendFileSync, closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, TroupeError, type Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { claim } from './lock.ts';
import type { Header, SessionRecord } from './records.ts';

/** The writing end of a session file. Writes are synchronous, so that a step is on record before it takes effect. */
export class SessionLog {
  private readonly descriptor: number;
  private readonly release: () => void;
  private isTorn = false;
  private isBlank: boolean;

  constructor(
    readonly path: string,
    private readonly services: Services,
    { isNew }: { readonly isNew: boolean },
  ) {
    this.isBlank = isNew;
    this.release = this.saving(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      return claim(path, { isNew });
    });
    try {
      this.descriptor = this.saving(() => openSync(path, isNew ? 'ax' : 'a', 0o600));
    } catch (error) {
      this.release();
      throw error;
    }
  }

  write(record: Header | SessionRecord): void {
    // After a write that failed halfway, the next record must not join what is left of that line.
    const line = `${this.isTorn ? '\n' : ''}${maskSecrets(this.services, JSON.stringify(record))}\n`;
    this.isTorn = true;
    this.saving(() => appendFileSync(this.descriptor, line));
    this.isTorn = false;
    this.isBlank = false;
  }

  close(): void {
    closeSync(this.descriptor);
    // On a full disk not even the header is written, and that file must not pass for the latest session.
    if (this.isBlank) rmSync(this.path, { force: true });
    this.release();
  }

  private saving<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      if (TroupeError.is(cause)) throw cause;
      const message = `Cannot save the session in ${this.path}: ${messageOf(cause)}. Free some space, or point XDG_STATE_HOME at a folder that can be written.`;
      throw new TroupeError('session-not-saved', message, { cause });
    }
  }
}
