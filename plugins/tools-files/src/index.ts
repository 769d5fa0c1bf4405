import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { editsSlot } from '@troupejs/kit/contracts';
import { lazyEdits } from './edits.ts';
import { fileGuards } from './guards.ts';
import { readingTools } from './reading-tools.ts';
import { writingTools } from './writing-tools.ts';

export default {
  name: 'tools-files',
  apiVersion: API_VERSION,
  setup(host) {
    for (const tool of [...readingTools, ...writingTools]) host.add(slots.tool, () => tool);
    host.add(editsSlot, lazyEdits);
    host.add(slots.middleware, fileGuards);
  },
} satisfies Plugin;
