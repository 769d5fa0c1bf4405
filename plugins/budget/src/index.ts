import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { allowanceSlot } from '@troupejs/kit/contracts';
import { allowanceOf, budget } from './budget.ts';

export default {
  name: 'budget',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => budget);
    host.add(allowanceSlot, () => allowanceOf);
  },
} satisfies Plugin;
