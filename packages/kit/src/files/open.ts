import { constants, type Stats } from 'node:fs';
import { lstat, open, type FileHandle } from 'node:fs/promises';
import { isMissing } from './paths.ts';
import { UnreadableFile } from './read.ts';

/** What is at a path, without following a last link; `undefined` when nothing is. */
export function findEntry(path: string): Promise<Stats | undefined> {
  return lstat(path).catch((error: unknown) => (isMissing(error) ? undefined : Promise.reject(error)));
}

/** Opens a path whose links are already resolved. A pipe, a device or a link put there since is refused at once. */
export async function openRegularFile(realPath: string): Promise<FileHandle> {
  // Asked before opening as well, because opening a device can already have an effect.
  if ((await lstat(realPath)).isFile()) {
    const file = await open(realPath, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    if ((await file.stat()).isFile()) return file;
    await file.close();
  }
  throw new UnreadableFile(realPath, 'it is not a regular file.');
}
