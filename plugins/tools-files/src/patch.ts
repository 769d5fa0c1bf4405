import type { Effect, Run } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import type { Draft } from '@troupejs/kit/edits';
import { deletes, reads, writes } from '@troupejs/kit/tools';
import { applyHunks } from './apply-hunks.ts';
import { bytesOf, editableText } from './byte-text.ts';
import type { FilePatch } from './file-patch.ts';
import { withHint } from './nearest.ts';
import { parseEnvelope } from './parse-envelope.ts';
import { parseUnified } from './parse-unified.ts';

export async function effectsOfPatch(input: StandardTools['patch'], run: Run): Promise<Effect[]> {
  const effects = parse(input.patch).flatMap(({ from, to }) => [
    ...(to ? [writes(run, to)] : []),
    ...(from && from !== to ? [deletes(run, from)] : []),
    // Otherwise a file that the agent may not read could be moved to where it may.
    ...(from && to && from !== to ? [reads(run, from)] : []),
  ]);
  return Promise.all(effects);
}

export async function patch(draft: Draft, input: StandardTools['patch'], run: Run): Promise<void> {
  for (const { from, to, mode, hunks } of parse(input.patch)) {
    if (from && !to) await draft.remove(from);
    if (!to) continue;
    if (from && from !== to) await draft.move(from, to);
    const before = await draft.read(to);
    if (!from && before) throw new Error(`${to} already exists, so it cannot be added. No file was changed.`);
    if (from && before && hunks.length === 0) {
      await draft.update(to, before, mode);
    } else {
      const text = editableText(to, from ? before : Buffer.alloc(0));
      await draft.update(to, bytesOf(text, await withHint(run, to, () => applyHunks(text, hunks, to))), mode);
    }
  }
}

function parse(text: string): FilePatch[] {
  const lines = text.replace(/^\ufeff/, '').split(/\r?\n/);
  while (lines.at(-1) === '') lines.pop();
  const opening = lines.find((line) => /^(\s*\*\*\* Begin Patch|--- |diff )/.test(line));
  const files = opening?.trim() === '*** Begin Patch' ? parseEnvelope(lines) : parseUnified(lines);
  if (files.length > 0 && files.every(({ from, to }) => from || to)) return files;
  throw new Error('The patch names no file. Start each file with "--- a/PATH", "+++ b/PATH" and a "@@" line.');
}
