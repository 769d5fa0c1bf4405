import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot } from '@troupejs/kit/contracts';

export default {
  name: 'acp',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(commandSlot, () => ({
      name: 'acp',
      summary: 'Serve an editor over the Agent Client Protocol',
      startsRuns: true,
      run: async (context) => (await import('./serve.ts')).serve(context),
    }));
  },
} satisfies Plugin;
