import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { messageCheckSlot } from '@troupejs/kit/contracts';
import { aroundCalls } from './calls.ts';
import { aroundRuns, checkMessage } from './runs.ts';

export default {
  name: 'hooks',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => aroundRuns);
    host.add(slots.middleware, () => aroundCalls);
    host.add(messageCheckSlot, () => checkMessage);
  },
} satisfies Plugin;
