import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { standingFactsSlot } from '@troupejs/kit/contracts';
import { delegateTool } from './delegate-tool.ts';
import { isolation, mainCheckoutGate } from './isolation.ts';
import { reporting } from './reporting.ts';
import { teamOf } from './team.ts';

export default {
  name: 'subagents',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.tool, () => delegateTool);
    host.add(slots.middleware, () => reporting);
    host.add(slots.middleware, () => isolation);
    host.add(slots.gate, () => mainCheckoutGate);
    host.add(standingFactsSlot, () => (run) => teamOf(run).describe());
  },
} satisfies Plugin;
