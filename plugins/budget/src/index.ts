import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { budget } from './budget.ts';

export default {
  name: 'budget',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => budget);
  },
} satisfies Plugin;
