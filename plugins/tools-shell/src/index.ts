import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { checkupSlot, standingFactsSlot } from '@troupejs/kit/contracts';
import { tools } from './tools.ts';

export default {
  name: 'tools-shell',
  apiVersion: API_VERSION,
  setup(host) {
    for (const tool of tools) host.add(slots.tool, () => tool);
    host.add(checkupSlot, ({ environment }) => ({
      name: 'shell',
      describe: async () => (await import('./user-shell.ts')).chooseShell(environment).file,
    }));
    host.add(standingFactsSlot, () => async (run) => (await import('./jobs.ts')).runningJobs(run));
  },
} satisfies Plugin;
