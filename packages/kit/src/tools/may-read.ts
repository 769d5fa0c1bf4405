import type { Run } from '@troupejs/core';
import { reads } from './path-effects.ts';

/** Whether the agent could read a file without anybody being asked. */
export async function mayRead(run: Run, path: string): Promise<boolean> {
  const tool = run.tools.find(({ name }) => name === 'read');
  if (!tool) return false;
  return (await run.judge({ tool, input: { path }, effects: [await reads(run, path)] })).decision === 'allow';
}
