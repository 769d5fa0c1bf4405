import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { draftPathFor, writeDraft } from './draft-file.ts';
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
  const draft = draftPathFor(target);
  try {
    await writeDraft(draft, data, options.private ? 0o600 : (options.mode ?? old?.mode), old);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
