import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { promptBuilderSlot } from '@troupejs/kit/contracts';
import { promptSections, systemPrompt } from './system-prompt.ts';

export default {
  name: 'context',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(promptBuilderSlot, (services) => ({ sections: (agent, cwd) => promptSections(services, agent, cwd) }));
    host.add(slots.middleware, () => systemPrompt);
  },
} satisfies Plugin;
