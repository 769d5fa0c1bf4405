import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Where a file's next version is written before it takes the file's place. Only within one folder is that one step. */
export function draftPathFor(target: string): string {
  return join(dirname(target), `.troupe-${randomUUID()}`);
}

export async function writeDraft(path: string, data: string | Buffer, mode?: number, owner?: Stats): Promise<void> {
  const file = await open(path, 'wx', mode);
  try {
    await file.writeFile(data);
    // Only root may give a file away, and some file systems have neither owners nor modes.
    if (owner) await file.chown(owner.uid, owner.gid).catch(() => undefined);
    if (mode !== undefined) await file.chmod(mode).catch(() => undefined);
    await file.sync();
  } finally {
    await file.close();
  }
}
