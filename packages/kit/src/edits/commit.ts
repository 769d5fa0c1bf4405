import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { FileChange, Run, ToolContext, ToolResult } from '@troupejs/core';
import { newKeptFile } from '../files/index.ts';
import { agreedPath, shownPath } from '../tools/index.ts';
import { Draft, type DraftFile, type EditPlan, type FileVersion } from './draft.ts';
import { dropsUnseen, refuseHarm, textOf } from './safeguards.ts';
import { markChanged, markSeen } from './seen.ts';
import { storeAll } from './store.ts';

export async function preview(run: Run, plan: EditPlan): Promise<FileChange[]> {
  const draft = new Draft(run, (effect) => ('realPath' in effect && effect.realPath) || '');
  return (await changedFiles(run, draft, plan)).map(changeOf);
}

export async function commit(context: ToolContext, plan: EditPlan): Promise<ToolResult> {
  const { run } = context;
  const draft = new Draft(run, (effect) => agreedPath(context, effect));
  const files = await changedFiles(run, draft, plan);
  run.signal.throwIfAborted();
  const lines: string[] = [];
  for (const file of files) {
    const verb = file.after ? (file.before ? 'Changed' : 'Created') : 'Deleted';
    lines.push(`${verb} ${shownPath(run, file.path)}.${await keepUnseen(run, file)}`);
  }
  await storeAll(files, run);
  for (const { realPath, before, after, knowledge, discards } of files) {
    if (discards || !before) markSeen(run, realPath, after?.bytes);
    else if (knowledge === 'current') markChanged(run, realPath, after?.bytes);
  }

  const text = lines.join('\n') || 'Nothing changed: the content is already as asked.';
  const changed = new Set(files.map(({ realPath }) => realPath));
  const isUnchanged = (realPath = ''): boolean => draft.files.has(realPath) && !changed.has(realPath);
  const effects = context.effects.filter((effect) => effect.type !== 'write' || !isUnchanged(effect.realPath));
  return { content: [{ type: 'text', text }], changes: files.map(changeOf), effects };
}

async function changedFiles(run: Run, draft: Draft, plan: EditPlan): Promise<DraftFile[]> {
  await plan(draft);
  const files = [...draft.files.values()].filter(({ before, after }) =>
    before && after ? !before.bytes.equals(after.bytes) || before.mode !== after.mode : before !== after,
  );
  for (const file of files) refuseHarm(run, file);
  return files;
}

/** For a deletion, and for an agent that cannot look first. */
async function keepUnseen(run: Run, file: DraftFile): Promise<string> {
  if (!file.before || !dropsUnseen(run, file)) return '';
  const copy = newKeptFile('replaced', basename(file.path), run.services.environment);
  await writeFile(copy, file.before.bytes, { mode: 0o600, flag: 'wx' });
  return ` You had not read ${file.knowledge === 'none' ? 'it' : 'all of it'}, so the user has a copy in ${copy}.`;
}

function changeOf({ path, before, after }: DraftFile): FileChange {
  const shown = (version: FileVersion | undefined): string | undefined => {
    const text = version && textOf(version);
    return text?.includes('\0') ? `(${version?.bytes.length} bytes of binary data)\n` : text;
  };
  return { path, before: shown(before), after: shown(after) };
}
