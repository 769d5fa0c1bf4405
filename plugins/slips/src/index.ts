import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { nonAnswers } from './non-answers.ts';
import { repairs } from './repairs.ts';
import { repetition } from './repetition.ts';

export default {
  name: 'slips',
  apiVersion: API_VERSION,
  setup(host) {
    for (const layer of [repairs, nonAnswers, repetition]) host.add(slots.middleware, () => layer);
  },
} satisfies Plugin;
