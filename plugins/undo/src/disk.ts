import { isUtf8 } from 'node:buffer';
import { closeSync, constants, lstatSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { isMissing } from '@troupejs/kit/files';
import { revealed } from '@troupejs/kit/text';
import { isFile, isFolder, isLink, NO_BYTES, type Version } from './version.ts';

/** A name need not be UTF-8. Each high byte of such a name is held as a lone surrogate, which no real text has. */
const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const MAY_BE_MISSING = { throwIfNoEntry: false };

/** Reads a workspace by relative paths, of which `''` is its root. A link is never followed. */
export class Disk {
  constructor(readonly root: string) {}

  /** As the file system functions take it. */
  locate(path: string): string | Buffer {
    const whole = `${this.root}/${path}`;
    if (!ESCAPED_BYTE.test(path)) return whole;
    const toBytes = (part: string, index: number): Buffer =>
      index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part);
    return Buffer.concat(whole.split(ESCAPED_BYTE).map(toBytes));
  }

  stat(path: string): Stats | undefined {
    try {
      return lstatSync(this.locate(path), MAY_BE_MISSING);
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  list(folder: string): string[] {
    const names = readdirSync(this.locate(folder));
    return names.some((name) => name.includes('\ufffd'))
      ? readdirSync(this.locate(folder), 'buffer').map(nameOf)
      : names;
  }

  /** Whether each step to a path is a real folder. Through a link, it would be some other file. */
  canReach(path: string): boolean {
    return foldersAbove(path).every((folder) => isFolder(this.stat(folder)));
  }

  version(path: string): Version | undefined {
    const stats = this.canReach(path) ? this.stat(path) : undefined;
    return stats && { mode: modeOf(stats), bytes: this.bytes(path, stats) };
  }

  bytes(path: string, stats: { readonly mode: number }): Buffer {
    if (isLink(stats)) return readlinkSync(this.locate(path), 'buffer');
    if (!isFile(stats)) return NO_BYTES;
    const descriptor = openSync(this.locate(path), constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    try {
      return readFileSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}

/** A link's own permissions mean nothing, and cannot be set. */
export function modeOf(stats: Stats): number {
  return isLink(stats) ? constants.S_IFLNK : stats.mode;
}

export function inFolder(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** Outermost first, without the root. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** On one line, with nothing in it invisible. */
export function shown(path: string): string {
  return revealed(/[\n\t"\\]|\p{Cs}/u.test(path) ? JSON.stringify(path) : path);
}

function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)));
}
