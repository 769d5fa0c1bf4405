import { closeSync, constants, fstatSync, lstatSync, openSync, type Stats } from 'node:fs';
import type { Awaitable } from '@troupejs/core';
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

/**
 * Gives `use` the descriptor of a path whose links are already resolved, and closes it afterwards.
 * A pipe, a device or a link put there since is refused at once.
 */
export async function withRegularFile<T>(realPath: string, use: (descriptor: number) => Awaitable<T>): Promise<T> {
  const refusal = (): Error => new UnreadableFile(realPath, 'it is not a regular file.');
  // Asked before opening as well, because opening a device can already have an effect.
  if (!lstatSync(realPath).isFile()) throw refusal();
  const descriptor = openSync(realPath, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    if (!fstatSync(descriptor).isFile()) throw refusal();
    return await use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
