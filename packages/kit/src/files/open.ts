import { constants, fstatSync, lstatSync, type Stats } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { isMissing } from './paths.ts';
import { UnreadableFile } from './read.ts';

/** What is at a path, without following a last link; `undefined` when nothing is. */
export function findEntry(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Opens a path whose links are already resolved. A pipe, a device or a link put there since is refused at once. */
export async function openRegularFile(realPath: string): Promise<FileHandle> {
  // Asked before opening as well, because opening a device can already have an effect.
  if (lstatSync(realPath).isFile()) {
    const file = await open(realPath, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    if (fstatSync(file.fd).isFile()) return file;
    await file.close();
  }
  throw new UnreadableFile(realPath, 'it is not a regular file.');
}
