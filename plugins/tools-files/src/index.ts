import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { readingTools } from './reading-tools.ts';
import { writingTools } from './writing-tools.ts';

export default {
  name: 'tools-files',
  apiVersion: API_VERSION,
  setup(host) {
    for (const tool of [...readingTools, ...writingTools]) host.add(slots.tool, () => tool);
  },
} satisfies Plugin;
