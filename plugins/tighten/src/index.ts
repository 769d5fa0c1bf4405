import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot } from '@troupejs/kit/contracts';

export default {
  name: 'tighten',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(commandSlot, () => ({
      name: 'agent tighten',
      summary: 'Propose the least that an agent needs, going by its saved runs',
      arguments: '<name>',
      flags: [
        { flags: '--json', description: 'print JSON' },
        { flags: '--write', description: 'change its file' },
        { flags: '--allow-wider', description: 'give a list of its own to an agent that inherits its tools' },
      ],
      run: async (context) => (await import('./command.ts')).tighten(context),
    }));
  },
} satisfies Plugin;
