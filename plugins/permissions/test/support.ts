import permissions from '@troupejs/permissions';
import subagents from '@troupejs/subagents';
import { createHarness, type HarnessOptions } from '@troupejs/testing';
import files from '@troupejs/tools-files';
import shell from '@troupejs/tools-shell';

export function guarded(options: Partial<HarnessOptions>) {
  const plugins = [permissions, files, shell, subagents, ...(options.plugins ?? [])];
  return createHarness({ ...options, plugins, env: { SHELL: '/bin/bash', ...options.env } });
}

/** How one call fares: `ran`, `asked` (with nobody there) or `refused`. */
export async function outcomeOf(name: string, input: object, settings = {}, options: Partial<HarnessOptions> = {}) {
  const script = { '*': [{ calls: [{ name, input }] }, 'Done.'], ...options.script };
  const harness = guarded({ ...options, script });
  const { receipt, results } = await harness.run({ permissions: settings });
  const [denial] = receipt.denials;
  const outcome = denial ? (denial.by === 'unattended' ? 'asked' : 'refused') : 'ran';
  return { outcome, text: results[0].text, ...harness };
}
