import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { tools } from './tools.ts';

export default {
  name: 'tools-shell',
  apiVersion: API_VERSION,
  setup(host) {
    for (const tool of tools) host.add(slots.tool, () => tool);
  },
} satisfies Plugin;
