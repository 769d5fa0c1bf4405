import { accessSync, constants, existsSync } from 'node:fs';
import type { Run } from '@troupejs/core';
import { masksOverKey, SECRET_MASK } from '../contracts/index.ts';
import { encodingOf } from '../files/index.ts';
import { shownPath } from '../tools/index.ts';
import { MAX_EDITABLE_BYTES, type DraftFile, type FileVersion } from './draft.ts';
import { seenOf } from './seen.ts';

/** Throws when a change would destroy something, or cannot be made. */
export function refuseHarm(run: Run, file: DraftFile): void {
  const { realPath, before, after } = file;
  const name = shownPath(run, file.path);
  if (!existsSync(run.cwd)) throw new Error(`The working folder ${run.cwd} is gone, so nothing was written.`);
  if (!after) return;
  if (after.bytes.length > MAX_EDITABLE_BYTES) throw new Error(`${name} would exceed 16 MiB.`);
  if (before?.isShared || after.isShared) {
    // Writing through the link instead could change a file outside the workspace.
    throw new Error(`${name} has a hard link, which this would cut. Nothing was written. Ask the user how to go on.`);
  }
  if (/\.ipynb$/i.test(realPath) && !isNotebook(after) && (!before || isNotebook(before))) {
    throw new Error(
      `${name} would not be a notebook that can be opened: JSON with a list of "cells". Nothing was written.`,
    );
  }
  if (!before) return;
  // Replacing a file in one step needs only its folder to be writable, which would get round the file's own mode.
  accessSync(realPath, constants.W_OK);
  if (masksOverKey(run.services, textOf(before), textOf(after))) {
    throw new Error(
      `${name} holds a key, which you were shown as ${SECRET_MASK}, and this would write that mask over it. Nothing was written. Change only the text around the key.`,
    );
  }
  if (dropsUnseen(run, file) && run.tools.some((tool) => tool.name === 'read')) throw unreadError(run, file, name);
}

/** Whether the change discards content that the agent never saw. */
export function dropsUnseen(run: Run, { realPath, before, discards }: DraftFile): boolean {
  if (!discards || !before || before.isLink || before.bytes.length === 0) return false;
  return seenOf(run, realPath)?.unread.length !== 0;
}

function unreadError(run: Run, { realPath }: DraftFile, name: string): Error {
  if (!seenOf(run, realPath)) {
    return new Error(`${name} already exists, and you have not read it. Read it before replacing it.`);
  }
  return new Error(
    `You have seen only part of ${name}, and replacing it would drop the rest. Nothing was written. Change parts of it, read all of it first, or delete it if none of it is wanted.`,
  );
}

export function textOf({ bytes }: FileVersion): string {
  return new TextDecoder(encodingOf(bytes), { ignoreBOM: true }).decode(bytes);
}

function isNotebook(version: FileVersion): boolean {
  try {
    const { cells } = JSON.parse(textOf(version).replace(/^\ufeff/, '')) as { cells: { cell_type: unknown }[] };
    return cells.every((cell) => typeof cell.cell_type === 'string');
  } catch {
    return false;
  }
}
