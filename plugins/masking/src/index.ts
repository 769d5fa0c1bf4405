import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { keyGuard } from './key-guard.ts';
import { masking } from './masking.ts';

export default {
  name: 'masking',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => masking);
    host.add(slots.middleware, () => keyGuard);
  },
} satisfies Plugin;
