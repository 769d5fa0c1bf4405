import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { rm, symlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, type Run } from '@troupejs/core';
import { draftPathFor, writeDraft } from '../files/draft-file.ts';
import { findEntry, writeAtomically } from '../files/index.ts';
import type { DraftFile } from './draft.ts';
import { Journal, type Step } from './journal.ts';
import { stampOf } from './seen.ts';

/**
 * Writes every new version beside its file, and only then puts them all in place, without a pause in which a signal
 * could be handled. What a kill leaves undone is in the journal.
 */
export async function storeAll(changed: readonly DraftFile[], { signal, services }: Run): Promise<void> {
  if (changed.length === 0) return;
  // Deletions go last, so that a crash in the middle of a move leaves two copies and not none.
  const files = changed.toSorted((a, b) => Number(!a.after) - Number(!b.after));
  const steps = files.map(({ realPath, before, after }): Step => ({
    target: realPath,
    draft: after && draftPathFor(realPath),
    before: before && stampOf([before.bytes]),
  }));
  const journal = new Journal(steps, services.environment);
  let done = 0;
  try {
    for (const [index, { target, draft }] of steps.entries()) {
      const version = files[index]?.after;
      if (!draft || !version) continue;
      mkdirSync(dirname(target), { recursive: true });
      await writeDraft(draft, version.bytes, version.mode, findEntry(target));
      signal.throwIfAborted();
    }
    journal.markReady();
    for (const { target, draft } of steps) {
      if (draft) renameSync(draft, target);
      else rmSync(target);
      done++;
    }
    journal.close();
  } catch (error) {
    journal.close();
    throw new Error(`${messageOf(error).replace(/\.$/, '')}. ${await putBack(files.slice(0, done))}`, { cause: error });
  }
}

async function putBack(files: readonly DraftFile[]): Promise<string> {
  const stuck: string[] = [];
  for (const file of files) await restore(file).catch(() => stuck.push(file.path));
  return stuck.length > 0 ? `These could not be put back: ${stuck.join(', ')}.` : 'No file was changed.';
}

function restore({ realPath, before }: DraftFile): Promise<void> {
  if (!before) return rm(realPath);
  if (before.isLink) return symlink(before.bytes, realPath);
  return writeAtomically(realPath, before.bytes, { mode: before.mode });
}
