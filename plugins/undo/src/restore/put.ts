import { chmodSync, lchownSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, unlinkSync } from 'node:fs';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Disk } from '../disk.ts';
import { isFile, isFolder, isLink, type Version } from '../version.ts';

const PERMISSIONS = 0o7777;

/** Always the same, so that what a kill leaves behind is cleared when the move is finished. */
export function draftBeside(path: string): string {
  return join(dirname(path), '.troupe-undo-draft');
}

/** A folder must be empty by now. */
export function remove(disk: Disk, path: string, current: Version): void {
  if (isFolder(current)) rmdirSync(disk.locate(path));
  else unlinkSync(disk.locate(path));
}

/** A file or a link takes its place in one step, so it is never seen half written. */
export function put(disk: Disk, path: string, target: Version, current: Version | undefined): void {
  const place = disk.locate(path);
  const hasOnlyOtherMode = isFile(target) && isFile(current) && current?.bytes.equals(target.bytes);
  if (isFolder(target) && !current) mkdirSync(place, 0o700);
  if (isFolder(target) || hasOnlyOtherMode) return chmodSync(place, target.mode & PERMISSIONS);

  const draft = disk.locate(draftBeside(path));
  try {
    if (isLink(target)) symlinkSync(target.bytes, draft);
    else writeFileSync(draft, target.bytes, { flag: 'wx', mode: 0o600 });
    const owner = disk.stat(path);
    // Only root may give a file away.
    if (owner && process.getuid?.() === 0) lchownSync(draft, owner.uid, owner.gid);
    if (!isLink(target)) chmodSync(draft, target.mode & PERMISSIONS);
    renameSync(draft, place);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** For a change in a folder that nobody may write to. */
export function whileWritable(disk: Disk, folder: string, change: () => void): void {
  const { mode = 0o200 } = disk.stat(folder) ?? {};
  if (mode & 0o200) return change();
  chmodSync(disk.locate(folder), (mode | 0o200) & PERMISSIONS);
  try {
    change();
  } finally {
    chmodSync(disk.locate(folder), mode & PERMISSIONS);
  }
}
