import { constants } from 'node:fs';

/** What is at a path. Where one is expected, `undefined` means that nothing is. */
export interface Version {
  /** The type and the permissions, as `lstat` gives them. */
  readonly mode: number;
  /** A file's content or a link's target. A folder has none. */
  readonly bytes: Buffer;
}

export interface Change {
  /** Relative to the workspace. */
  readonly path: string;
  readonly before?: Version;
  readonly after?: Version;
}

/** Why a path is not covered. */
export type Reason = 'ignored' | 'large' | 'unreadable' | 'special' | 'outside' | 'repository' | 'moved-in';

/** Something that changed, and cannot be taken back. */
export interface Gap {
  readonly path: string;
  readonly reason: Reason;
}

type Typed = { readonly mode: number } | undefined;

export const NO_BYTES = Buffer.alloc(0);

export const isFile = (version: Typed): boolean => typeOf(version) === constants.S_IFREG;
export const isFolder = (version: Typed): boolean => typeOf(version) === constants.S_IFDIR;
export const isLink = (version: Typed): boolean => typeOf(version) === constants.S_IFLNK;

/** For a change that is worth naming: a folder that comes or goes is told of by its files. */
export function concernsFile({ before, after }: { readonly before?: Typed; readonly after?: Typed }): boolean {
  return [before, after].some((version) => version && !isFolder(version));
}

export function isSame(one: Version | undefined, other: Version | undefined): boolean {
  return one && other ? one.mode === other.mode && one.bytes.equals(other.bytes) : one === other;
}

function typeOf(version: Typed): number {
  return (version?.mode ?? 0) & constants.S_IFMT;
}
