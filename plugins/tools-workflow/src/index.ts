import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { askUser } from './ask-user.ts';
import { plan } from './plan.ts';
import { todoRead, todoWrite } from './todos.ts';

export default {
  name: 'tools-workflow',
  apiVersion: API_VERSION,
  setup(host) {
    for (const tool of [todoWrite, todoRead, askUser, plan]) host.add(slots.tool, () => tool);
  },
} satisfies Plugin;
