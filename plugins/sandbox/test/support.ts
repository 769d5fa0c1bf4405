import permissions from '@troupejs/permissions';
import sandbox from '@troupejs/sandbox';
import { call, createHarness, type HarnessOptions } from '@troupejs/testing';
import files from '@troupejs/tools-files';
import shell from '@troupejs/tools-shell';

export async function confined(input: string | object, options: Partial<HarnessOptions> = {}, own: object = {}) {
  const harness = createHarness({
    plugins: [files, shell, permissions, [sandbox, own]],
    script: [call('shell', typeof input === 'string' ? { command: input } : input), 'Done.'],
    settings: { permissions: { mode: 'full-access', sandbox: true } },
    ...options,
  });
  return { ...harness, ...(await harness.run()).results[0]! };
}
