import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { inventorySlot, promptCommandSourceSlot } from '@troupejs/kit/contracts';
import { skillCommands } from './commands.ts';
import { preloading } from './preloading.ts';
import { skillTool } from './skill-tool.ts';

export default {
  name: 'skills',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.tool, () => skillTool);
    host.add(slots.middleware, () => preloading);
    host.add(promptCommandSourceSlot, skillCommands);
    host.add(inventorySlot, (services) => ({
      format: 'troupe',
      list: async () => (await import('./inventory.ts')).listSkills(services),
    }));
  },
} satisfies Plugin;
