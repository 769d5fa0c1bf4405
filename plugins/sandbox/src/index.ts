import { API_VERSION, type Plugin } from '@troupejs/core';
import { checkupSlot, sandboxSlot, wantsSandbox, type Sandbox } from '@troupejs/kit/contracts';
import { optionsSchema, type SandboxOptions } from './options.ts';

export default {
  name: 'sandbox',
  apiVersion: API_VERSION,
  options: optionsSchema,
  setup(host, options) {
    const sandbox: Sandbox = {
      confine: async (launch, run) => (await import('./confine.ts')).confine(launch, run, options),
      isAvailable: async (run) => (await import('./trial.ts')).isAvailable(run, options),
    };
    host.add(sandboxSlot, () => sandbox);
    host.add(checkupSlot, ({ environment }) => ({
      name: 'sandbox',
      async describe(run) {
        if (!wantsSandbox(run)) return 'off';
        if (process.platform !== 'linux') return 'on';
        return `on, with ${(await import('./manager.ts')).linuxPrograms(environment).bwrapPath}`;
      },
    }));
  },
} satisfies Plugin<SandboxOptions>;
