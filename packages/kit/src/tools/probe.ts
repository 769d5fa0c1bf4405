import type { Effect, Run, Tool, Verdict } from '@troupejs/core';

/** @deprecated Use `run.judge`, which also gives the reason. */
export async function probe(
  run: Run,
  tool: Tool,
  input: unknown,
  effects: readonly Effect[],
): Promise<Verdict['decision']> {
  return (await run.judge({ tool, input, effects })).decision;
}
