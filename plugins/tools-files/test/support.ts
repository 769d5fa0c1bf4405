import { slots, type Gate } from '@troupejs/core';
import { allowEverything, call, createHarness, testPlugin, type Files } from '@troupejs/testing';
import type { HarnessOptions } from '@troupejs/testing';
import files from '@troupejs/tools-files';

export type Step = readonly [tool: string, input: object];

export function gate(check: Gate['check']) {
  return testPlugin('gate', (host) => host.add(slots.gate, () => ({ name: 'gate', check })));
}

/** A harness whose model makes one call a turn. */
export function stage(given: Files, steps: readonly Step[], options: Partial<HarnessOptions> = {}) {
  const script = [...steps.map(([tool, input]) => call(tool, input)), 'Done.'];
  const plugins = [files, allowEverything, ...(options.plugins ?? [])];
  return createHarness({ files: given, script, ...options, plugins });
}

export async function perform(given: Files, steps: readonly Step[], options: Partial<HarnessOptions> = {}) {
  const harness = stage(given, steps, options);
  const record = await harness.run();
  return { ...record, workspace: harness.workspace, texts: record.results.map(({ text }) => text) };
}
