import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { promptCommandSourceSlot } from '@troupejs/kit/contracts';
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
  },
} satisfies Plugin;
