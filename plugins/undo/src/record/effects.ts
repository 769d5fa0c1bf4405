import type { CheckedCall, Effect, Run, ToolResult } from '@troupejs/core';
import { findEntry, realPathOf } from '@troupejs/kit/files';
import { pathIn } from '@troupejs/kit/tools';
import { isWriting } from '../layer.ts';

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
