import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { messageOf, TroupeError } from '@troupejs/core';
import { errorCode, isInside, isMissing } from './paths.ts';

const UTF8 = new TextDecoder('utf-8', { fatal: true });

export interface ReadLimits {
  /** Omitted: 1 MiB. */
  readonly maxBytes?: number;
  /** A folder that the file must really be in, whatever links lead to it. */
  readonly within?: string;
}

/** A file that is there and cannot be used. `reason` is the message without the path. */
export class UnreadableFile extends TroupeError {
  constructor(
    readonly path: string,
    readonly reason: string,
    code: 'unreadable-file' | 'outside-folder' = 'unreadable-file',
  ) {
    super(code, `cannot read ${path}: ${reason}`);
  }
}

/**
 * A small file that somebody else wrote, or `undefined` when there is none. Throws an `UnreadableFile`.
 * It is synchronous because hundreds of such files are read at start-up, where the thread pool only adds delay.
 */
export function readTextFile(path: string, { maxBytes = 1024 * 1024, within }: ReadLimits = {}): string | undefined {
  let descriptor: number | undefined;
  try {
    // Asked before opening as well, because opening a device can already have an effect.
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return undefined;
    if (within !== undefined && !isInside(realpathSync.native(within), realpathSync.native(path))) {
      throw new UnreadableFile(path, `it links to a file outside ${within}. Copy the file in.`, 'outside-folder');
    }
    descriptor = found.isFile() ? openSync(path, constants.O_RDONLY | constants.O_NONBLOCK) : undefined;
    if (descriptor === undefined || !fstatSync(descriptor).isFile()) {
      throw new UnreadableFile(path, 'it is not a regular file. Replace it with one.');
    }
    if (found.size > maxBytes) throw new UnreadableFile(path, `it is larger than ${maxBytes / 1024} KiB. Shorten it.`);
    return UTF8.decode(readWhole(descriptor, found.size));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error instanceof UnreadableFile ? error : new UnreadableFile(path, explain(error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** One read does for a file that is still the size that it was. `readFileSync` would ask for that size again. */
function readWhole(descriptor: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size + 1);
  return readSync(descriptor, bytes, 0, size + 1, 0) === size ? bytes.subarray(0, size) : readFileSync(descriptor);
}

function explain(error: unknown): string {
  switch (errorCode(error)) {
    case 'ERR_ENCODING_INVALID_ENCODED_DATA':
      return 'it is not UTF-8 text. Save it as UTF-8.';
    case 'ELOOP':
      return 'its links form a loop. Point them at a real file.';
    default:
      return messageOf(error);
  }
}
