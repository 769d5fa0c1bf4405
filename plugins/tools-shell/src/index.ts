import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { standingFactsSlot } from '@troupejs/kit/contracts';
import { tools } from './tools.ts';

export default {
  name: 'tools-shell',
  apiVersion: API_VERSION,
  setup(host) {
    for (const tool of tools) host.add(slots.tool, () => tool);
    host.add(standingFactsSlot, () => async (run) => (await import('./jobs.ts')).runningJobs(run));
  },
} satisfies Plugin;
