import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findEntry } from './open.ts';
import { realPathOf } from './paths.ts';

/**
 * Replaces a file in one step, keeping its mode and owner, and makes its folder if need be.
 * A `private` file and its new folders are closed to other users.
 * The usual library for this takes a short write for a whole one, and so cuts the file short on a full disk.
 */
export async function writeAtomically(
  path: string,
  data: string | Buffer,
  options: { readonly private?: boolean; readonly mode?: number } = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: options.private ? 0o700 : undefined });
  const target = await realPathOf(path);
  const old = findEntry(target);
  const draft = join(dirname(target), `.troupe-${randomUUID()}`);
  try {
    await writeDraft(draft, data, options.private ? 0o600 : (options.mode ?? old?.mode), old);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

async function writeDraft(path: string, data: string | Buffer, mode?: number, owner?: Stats): Promise<void> {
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
