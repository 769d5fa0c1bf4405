import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { instructionSourceSlot, promptBuilderSlot } from '@troupejs/kit/contracts';
import { compaction, compactOnRequest } from './compaction.ts';
import { initialPrompt } from './initial-prompt.ts';
import { instructionsOnTouch } from './instructions/on-touch.ts';
import { sharedInstructions } from './instructions/shared.ts';
import { situation } from './situation/index.ts';
import { promptSections, systemPrompt } from './system-prompt.ts';

export default {
  name: 'context',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(promptBuilderSlot, (services) => ({ sections: (agent, cwd) => promptSections(services, agent, cwd) }));
    host.add(instructionSourceSlot, sharedInstructions);
    for (const layer of [systemPrompt, instructionsOnTouch, initialPrompt, compaction, compactOnRequest])
      host.add(slots.middleware, () => layer);
    for (const layer of situation) host.add(slots.middleware, () => layer);
  },
} satisfies Plugin;
