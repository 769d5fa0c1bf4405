import { access, constants, rm, symlink, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { messageOf, type FileChange, type Run, type ToolContext, type ToolResult } from '@troupejs/core';
import { newKeptFile, writeAtomically } from '../files/index.ts';
import { agreedPath, shownPath } from '../tools/index.ts';
import { Draft, MAX_EDITABLE_BYTES, type DraftFile, type FileVersion } from './draft.ts';
import { markSeen } from './seen.ts';

/** Makes its changes in the draft. When it throws, no file is touched. */
export type EditPlan = (draft: Draft) => Promise<void>;

// One queue for every agent of the process. A write takes milliseconds, and with one lock none can deadlock.
let queue: Promise<unknown> = Promise.resolve();

/** For a tool's `preview`. */
export async function previewEdits(run: Run, plan: EditPlan): Promise<FileChange[]> {
  const draft = new Draft(run, (effect) => ('realPath' in effect && effect.realPath) || '');
  return (await changedFiles(draft, plan)).map(changeOf);
}

/** Carries out all of a plan or none of it, on the files that the call declared and that the agent is not behind on. */
export function commitEdits(context: ToolContext, plan: EditPlan): Promise<ToolResult> {
  const result = queue.then(() => commit(context, plan));
  queue = result.catch(() => undefined);
  return result;
}

async function commit(context: ToolContext, plan: EditPlan): Promise<ToolResult> {
  const { run } = context;
  const files = await changedFiles(new Draft(run, (effect) => agreedPath(context, effect)), plan);
  run.signal.throwIfAborted();
  const lines: string[] = [];
  for (const file of files) {
    const name = shownPath(run, file.path);
    if (file.after && file.after.bytes.length > MAX_EDITABLE_BYTES) throw new Error(`${name} would exceed 16 MiB.`);
    // Replacing a file in one step needs only its folder to be writable, which would get round the file's own mode.
    if (file.before && file.after) await access(file.realPath, constants.W_OK);
    const verb = file.after ? (file.before ? 'Changed' : 'Created') : 'Deleted';
    lines.push(`${verb} ${name}.${await keepUnseen(run, file)}`);
  }
  await storeAll(files);
  for (const { realPath, after, knowledge, discards } of files) {
    if (knowledge === 'current' || discards) markSeen(run, realPath, after?.bytes);
  }
  const text = lines.join('\n') || 'Nothing changed: the content is already as asked.';
  return { content: [{ type: 'text', text }], changes: files.map(changeOf) };
}

async function changedFiles(draft: Draft, plan: EditPlan): Promise<DraftFile[]> {
  await plan(draft);
  return [...draft.files.values()].filter(({ before, after }) =>
    before && after ? !before.bytes.equals(after.bytes) || before.mode !== after.mode : before !== after,
  );
}

/** Content that the agent never saw is not overwritten if it could look first, and is otherwise copied aside. */
async function keepUnseen(run: Run, { path, before, after, knowledge, discards }: DraftFile): Promise<string> {
  if (!discards || knowledge !== 'none' || !before || before.isLink || before.bytes.length === 0) return '';
  if (after && run.tools.some((tool) => tool.name === 'read')) {
    throw new Error(`${shownPath(run, path)} already exists, and you have not read it. Read it before replacing it.`);
  }
  const copy = newKeptFile('replaced', basename(path), run.services.environment);
  await writeFile(copy, before.bytes, { mode: 0o600, flag: 'wx' });
  return ` You had not read it, so the user has a copy in ${copy}.`;
}

async function storeAll(files: readonly DraftFile[]): Promise<void> {
  const done: DraftFile[] = [];
  try {
    // Deletions go last, so that a crash in the middle of a move leaves two copies and not none.
    for (const file of files.toSorted((a, b) => Number(!a.after) - Number(!b.after))) {
      await store(file.realPath, file.after);
      done.push(file);
    }
  } catch (error) {
    const undone = await Promise.allSettled(done.map((file) => store(file.realPath, file.before)));
    const stuck = done.filter((_, index) => undone[index]?.status === 'rejected').map((file) => file.path);
    const state = stuck.length > 0 ? `These could not be put back: ${stuck.join(', ')}.` : 'No file was changed.';
    throw new Error(`${messageOf(error)}. ${state}`, { cause: error });
  }
}

function store(realPath: string, version: FileVersion | undefined): Promise<void> {
  if (!version) return rm(realPath);
  if (version.isLink) return symlink(version.bytes, realPath);
  return writeAtomically(realPath, version.bytes, { mode: version.mode });
}

function changeOf({ path, before, after }: DraftFile): FileChange {
  const textOf = (version: FileVersion | undefined): string | undefined =>
    version?.bytes.includes(0) ? `(${version.bytes.length} bytes of binary data)\n` : version?.bytes.toString();
  return { path, before: textOf(before), after: textOf(after) };
}
