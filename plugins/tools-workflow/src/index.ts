import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { standingFactsSlot } from '@troupejs/kit/contracts';
import { askUser } from './ask-user.ts';
import { plan } from './plan.ts';
import { currentList, todoRead, todoWrite } from './todos.ts';

export default {
  name: 'tools-workflow',
  apiVersion: API_VERSION,
  setup(host) {
    for (const tool of [todoWrite, todoRead, askUser, plan]) host.add(slots.tool, () => tool);
    host.add(standingFactsSlot, () => currentList);
  },
} satisfies Plugin;
