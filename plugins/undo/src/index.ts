import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { chatCommandSlot, commandSlot, tidyingSlot, type ChatCommand, type Command } from '@troupejs/kit/contracts';
import { recording, tidying } from './layer.ts';
import { DEFAULT_SETTINGS, SETTINGS_SCHEMA, type UndoSettings } from './settings.ts';

const COMMANDS: readonly Command[] = [
  {
    name: 'session diff',
    summary: 'Show what a conversation changed in the files',
    arguments: '[id]',
    run: async (context) => (await import('./commands.ts')).diff(context),
  },
  {
    name: 'session undo',
    summary: "Take back the files of a conversation's last message",
    arguments: '[id]',
    run: async (context) => (await import('./commands.ts')).move('undo', context),
  },
  {
    name: 'session redo',
    summary: 'Restore the files that were last taken back',
    arguments: '[id]',
    run: async (context) => (await import('./commands.ts')).move('redo', context),
  },
];

const CHAT_COMMANDS: readonly ChatCommand[] = [
  {
    name: 'diff',
    summary: 'Show what this conversation changed in the files',
    run: async (context) => (await import('./chat-commands.ts')).diff(context),
  },
  {
    name: 'undo',
    summary: 'Take back the files of the last message',
    run: async (context) => (await import('./chat-commands.ts')).move('undo', context),
  },
  {
    name: 'redo',
    summary: 'Restore the files that were last taken back',
    run: async (context) => (await import('./chat-commands.ts')).move('redo', context),
  },
  {
    name: 'rewind',
    summary: 'Take the files, the conversation or both back to an earlier message',
    key: 'escape escape',
    run: async (context) => (await import('./rewind.ts')).rewind(context),
  },
];

export default {
  name: 'undo',
  apiVersion: API_VERSION,
  options: SETTINGS_SCHEMA,
  setup(host, settings) {
    host.add(slots.middleware, () => recording({ ...DEFAULT_SETTINGS, ...settings }));
    host.add(tidyingSlot, () => tidying);
    for (const command of COMMANDS) host.add(commandSlot, () => command);
    for (const command of CHAT_COMMANDS) host.add(chatCommandSlot, () => command);
  },
} satisfies Plugin<Partial<UndoSettings>>;
