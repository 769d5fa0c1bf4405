import { randomUUID } from 'node:crypto';
import { closeSync, fchmodSync, fchownSync, fsync, openSync, writeFileSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** Where a file's next version is written before it takes the file's place. Only within one folder is that one step. */
export function draftPathFor(target: string): string {
  return join(dirname(target), `.troupe-${randomUUID()}`);
}

/** Only the wait for the disk is asynchronous: for the other steps the thread pool takes longer than the system does. */
export async function writeDraft(path: string, data: string | Buffer, mode?: number, owner?: Stats): Promise<void> {
  const file = openSync(path, 'wx', mode);
  try {
    writeFileSync(file, typeof data === 'string' ? Buffer.from(data) : data);
    if (owner) ifPossible(() => fchownSync(file, owner.uid, owner.gid));
    if (mode !== undefined) ifPossible(() => fchmodSync(file, mode));
    await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

function ifPossible(change: () => void): void {
  try {
    change();
  } catch {
    // Only root may give a file away, and some file systems have neither owners nor modes.
  }
}
