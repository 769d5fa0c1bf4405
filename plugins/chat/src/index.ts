import { API_VERSION, type Plugin } from '@troupejs/core';
import { chatCommandSlot, commandSlot } from '@troupejs/kit/contracts';
import { ownCommands } from './commands/index.ts';
import { SETTINGS_SCHEMA, type ChatSettings } from './settings.ts';

export default {
  name: 'chat',
  apiVersion: API_VERSION,
  options: SETTINGS_SCHEMA,
  setup(host, settings = {}) {
    host.add(commandSlot, () => ({
      name: '',
      summary: 'With no command, opens the chat.',
      arguments: '[prompt...]',
      startsRuns: true,
      async run(context) {
        (await import('./check-start.ts')).checkStart(context);
        return (await import('./start.ts')).start(context, settings);
      },
    }));
    for (const command of ownCommands) host.add(chatCommandSlot, () => command);
  },
} satisfies Plugin<ChatSettings>;
