import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot, keyStoreSlot, secretsSlot, type Command } from '@troupejs/kit/contracts';
import { KeyFile } from './key-file.ts';

const COMMANDS = [
  { name: 'login', arguments: '<provider>', summary: "Store a provider's key, typed or piped in" },
  { name: 'list', summary: 'Show which providers are ready, and which have a stored key' },
  { name: 'logout', arguments: '<provider>', summary: 'Remove a stored key' },
] as const;

export default {
  name: 'auth',
  apiVersion: API_VERSION,
  setup(host) {
    const keys = new KeyFile(host.environment);
    host.add(keyStoreSlot, () => keys);
    host.add(secretsSlot, () => ({ values: () => keys.values() }));
    for (const command of COMMANDS) {
      const run: Command['run'] = async (context) => (await import('./commands.ts'))[command.name](context, keys);
      host.add(commandSlot, () => ({ ...command, name: `auth ${command.name}`, run }));
    }
  },
} satisfies Plugin;
