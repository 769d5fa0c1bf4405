import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot } from '@troupejs/kit/contracts';

export default {
  name: 'mcp-serve',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(commandSlot, () => ({
      name: 'mcp serve',
      summary: 'Offer each callable agent as an MCP tool, on standard input and output',
      startsRuns: true,
      run: async (context) => (await import('./serve.ts')).serve(context),
    }));
  },
} satisfies Plugin;
