import type { CheckedCall, Effect, Receipt, Run, ToolResult } from '@troupejs/core';
import { findEntry, realPathOf } from '@troupejs/kit/files';
import { pathIn } from '@troupejs/kit/tools';
import { isWriting } from '../layer.ts';
import { byPath, type Story } from '../restore/story.ts';

/** `undefined` for a call that may write anywhere. */
export async function filesDeclaredBy({ effects }: CheckedCall, run: Run): Promise<string[] | undefined> {
  const writing = effects.filter(isWriting);
  const writes = writing.filter((effect) => effect.type === 'write');
  if (writes.length === 0 || writes.length < writing.length) return undefined;
  const paths = await Promise.all(writes.map(async ({ path, realPath }) => realPath ?? realPathOf(pathIn(run, path))));
  return paths.some((path) => findEntry(path)?.isDirectory()) ? undefined : paths;
}

/** So that the receipt has them. */
export function withWrites(result: ToolResult, call: CheckedCall, paths: readonly string[]): ToolResult {
  const own = result.effects ?? call.effects.filter(({ type }) => type !== 'write' || !result.isError);
  return { ...result, effects: [...own, ...paths.map((path): Effect => ({ type: 'write', path }))] };
}

/** Without the files that later calls put back as they were, such as a script that was made and then removed. */
export function withoutReverted(receipt: Receipt, { steps, gaps, hasLapse }: Story): Receipt {
  if (hasLapse) return receipt;
  const reverted = new Set(steps.map(({ path }) => path));
  for (const path of [...byPath(steps).keys(), ...gaps.map((gap) => gap.path)]) reverted.delete(path);
  return { ...receipt, filesChanged: receipt.filesChanged.filter((path) => !reverted.has(path)) };
}
