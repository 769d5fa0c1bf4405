import { readFileSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import type { Effect, Run } from '@troupejs/core';
import { findEntry, withRegularFile } from '../files/index.ts';
import { deletes, pathIn, shownPath, writes } from '../tools/index.ts';
import { seenOf, stampOf } from './seen.ts';

export const MAX_EDITABLE_BYTES = 16 * 1024 * 1024;

export interface FileVersion {
  /** For a link, its target. */
  readonly bytes: Buffer;
  readonly mode?: number;
  readonly isLink?: boolean;
  /** It has other names, by hard links. */
  readonly isShared?: boolean;
}

export interface DraftFile {
  readonly path: string;
  readonly realPath: string;
  readonly before: FileVersion | undefined;
  readonly knowledge: 'current' | 'stale' | 'none';
  after: FileVersion | undefined;
  /** The change keeps nothing of what the file held. */
  discards?: boolean;
}

/** Makes its changes in the draft. When it throws, no file is touched. */
export type EditPlan = (draft: Draft) => Promise<void>;

/** Changes to files, made in memory. Paths are as the model gave them, and each step sees the earlier ones. */
export class Draft {
  readonly files = new Map<string, DraftFile>();

  constructor(
    private readonly run: Run,
    private readonly realPathFor: (effect: Effect) => string,
  ) {}

  /** `undefined` when there is no such file. */
  async read(path: string): Promise<Buffer | undefined> {
    return (await this.toWrite(path)).after?.bytes;
  }

  /** Gives a file new content that was worked out from its old one, or creates it. */
  async update(path: string, bytes: Buffer, mode?: number): Promise<void> {
    const file = await this.toWrite(path);
    file.after = { bytes, mode: mode ?? file.after?.mode, isShared: file.after?.isShared };
  }

  /** Gives a file new content that owes nothing to its old one. */
  async replace(path: string, bytes: Buffer): Promise<void> {
    await this.update(path, bytes);
    (await this.toWrite(path)).discards = true;
  }

  async remove(path: string): Promise<void> {
    const file = await this.load(path, await deletes(this.run, path));
    if (!file.after) throw new Error(`${path} does not exist.`);
    Object.assign(file, { after: undefined, discards: true });
  }

  async move(from: string, to: string): Promise<void> {
    const [source, target] = [await this.load(from, await deletes(this.run, from)), await this.toWrite(to)];
    if (!source.after || source.after.isLink) throw new Error(`${from} is not a regular file, so it cannot be moved.`);
    if (target.after) throw new Error(`${to} already exists. Choose another name, or delete it first.`);
    [target.after, source.after] = [source.after, undefined];
  }

  private async toWrite(path: string): Promise<DraftFile> {
    return this.load(path, await writes(this.run, path));
  }

  private async load(given: string, effect: Effect): Promise<DraftFile> {
    const realPath = this.realPathFor(effect);
    let file = this.files.get(realPath);
    if (!file) {
      const path = pathIn(this.run, given);
      const before = await readVersion(realPath, shownPath(this.run, path));
      const knowledge = before ? knowledgeOf(this.run, realPath, before.bytes) : 'current';
      file = { path, realPath, before, knowledge, after: before };
      this.files.set(realPath, file);
    }
    if (file.knowledge !== 'stale') return file;
    throw staleError(given);
  }
}

export function knowledgeOf(run: Run, realPath: string, bytes: Buffer): DraftFile['knowledge'] {
  const seen = seenOf(run, realPath);
  if (!seen) return 'none';
  return seen.stamp === stampOf([bytes]) ? 'current' : 'stale';
}

export function staleError(name: string): Error {
  return new Error(`${name} has changed since you read it. Nothing was written. Read it again, then redo the change.`);
}

export async function readVersion(realPath: string, name: string): Promise<FileVersion | undefined> {
  const found = findEntry(realPath);
  if (!found) return undefined;
  if (found.isSymbolicLink()) return { bytes: await readlink(realPath, 'buffer'), isLink: true };
  if (found.isDirectory()) throw new Error(`${name} is a folder. Name a file.`);
  if (found.size > MAX_EDITABLE_BYTES) throw new Error(`${name} is larger than 16 MiB, the most that can be changed.`);
  return {
    bytes: await withRegularFile(realPath, (descriptor) => readFileSync(descriptor)),
    mode: found.mode & 0o7777,
    isShared: found.nlink > 1,
  };
}
