import type { Effect, Run, ToolResult } from '@troupejs/core';
import { shownPath } from '../tools/index.ts';
import { knowledgeOf, readVersion, staleError } from './draft.ts';
import { markChanged, seenOf } from './seen.ts';

/**
 * For a tool that writes by its own means, or through a kit that is too old to ask the service: it does not get to
 * write a file that has changed since the agent read it, and its own change does not count as somebody else's.
 */
export async function unlessStale(
  run: Run,
  effects: readonly Effect[],
  work: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const written = effects.flatMap((effect) => (effect.type === 'write' ? (effect.realPath ?? effect.path) : []));
  const known = written.filter((path) => seenOf(run, path));
  const bytesAt = async (path: string): Promise<Buffer | undefined> =>
    (await readVersion(path, path).catch(() => undefined))?.bytes;
  for (const path of known) {
    const bytes = await bytesAt(path);
    if (bytes && knowledgeOf(run, path, bytes) === 'stale') throw staleError(shownPath(run, path));
  }
  const result = await work();
  if (!result.isError) for (const path of known) markChanged(run, path, await bytesAt(path));
  return result;
}
