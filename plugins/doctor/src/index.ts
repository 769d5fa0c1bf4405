import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot } from '@troupejs/kit/contracts';

export default {
  name: 'doctor',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(commandSlot, () => ({
      name: 'doctor',
      summary: 'Account for every file and key of the set-up; exit 1 if a restriction may be lost',
      flags: [{ flags: '--json', description: 'print JSON' }],
      run: async (context) => (await import('./command.ts')).doctor(context),
    }));
  },
} satisfies Plugin;
