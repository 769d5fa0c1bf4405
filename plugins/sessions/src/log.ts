import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, TroupeError, type Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { claim } from './lock.ts';
import type { Header, SessionRecord } from './records.ts';

interface OpenFile {
  readonly descriptor: number;
  readonly release: () => void;
}

/** The writing end of a session file. Writes are synchronous, so that a step is on record before it takes effect. */
export class SessionLog {
  private file: OpenFile;
  private isTorn = false;
  private isBlank: boolean;

  constructor(
    readonly path: string,
    private readonly services: Services,
    { isNew }: { readonly isNew: boolean },
  ) {
    this.isBlank = isNew;
    this.file = this.saving(() => open(path, isNew));
  }

  write(record: Header | SessionRecord): void {
    // After a write that failed halfway, the next record must not join what is left of that line.
    const line = `${this.isTorn ? '\n' : ''}${maskSecrets(this.services, JSON.stringify(record))}\n`;
    this.isTorn = true;
    this.saving(() => {
      if (fstatSync(this.file.descriptor).nlink === 0) this.saveAgain();
      appendFileSync(this.file.descriptor, line);
    });
    this.isTorn = false;
    this.isBlank = false;
  }

  close(): void {
    closeSync(this.file.descriptor);
    // On a full disk not even the header is written, and that file must not pass for the latest session.
    if (this.isBlank) rmSync(this.path, { force: true });
    this.file.release();
  }

  /** The file was deleted or replaced while it was open, as by a command that cleans the home folder. */
  private saveAgain(): void {
    const { descriptor, release } = this.file;
    const bytes = Buffer.alloc(fstatSync(descriptor).size);
    readSync(descriptor, bytes, { position: 0 });
    release();
    this.file = open(this.path, false);
    closeSync(descriptor);
    if (fstatSync(this.file.descriptor).size === 0) appendFileSync(this.file.descriptor, bytes);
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

function open(path: string, isNew: boolean): OpenFile {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const release = claim(path, { isNew });
  try {
    return { descriptor: openSync(path, isNew ? 'ax+' : 'a+', 0o600), release };
  } catch (error) {
    release();
    throw error;
  }
}
