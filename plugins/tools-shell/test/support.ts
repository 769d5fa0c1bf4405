import { execFileSync } from 'node:child_process';
import { allowEverything, call, createHarness, type HarnessOptions } from '@troupejs/testing';
import shell from '@troupejs/tools-shell';

export function stage(script: HarnessOptions['script'], options: Partial<HarnessOptions> = {}) {
  return createHarness({ script, ...options, plugins: [shell, allowEverything, ...(options.plugins ?? [])] });
}

export async function runCommand(input: object, options: Partial<HarnessOptions> = {}) {
  const harness = stage([call('shell', input), 'Done.'], options);
  return { ...harness, ...(await harness.run()).results[0]! };
}

/** Those of the ids that still run. One that has died and only waits to be collected does not. */
export function stillRunning(pids: string) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return pids
    .trim()
    .split(/\s+/)
    .filter((pid) => new RegExp(`^ *${pid} +[^Z ]`, 'm').test(table));
}
