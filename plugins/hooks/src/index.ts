import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { aroundCalls } from './calls.ts';
import { aroundRuns } from './runs.ts';

export default {
  name: 'hooks',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => aroundRuns);
    host.add(slots.middleware, () => aroundCalls);
  },
} satisfies Plugin;
