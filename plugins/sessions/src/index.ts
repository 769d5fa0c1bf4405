import { API_VERSION, runtimeSlot, slots, type Plugin } from '@troupejs/core';
import { chatCommandSlot, commandSlot, sessionStoreSlot } from '@troupejs/kit/contracts';
import type { ChatCommand, Command, SessionStore } from '@troupejs/kit/contracts';
import { sessionPath } from './place.ts';
import { recorder } from './recorder.ts';

const json = { flags: '--json', description: 'print JSON' };

const COMMANDS: readonly Command[] = [
  {
    name: 'session list',
    summary: 'Show the saved conversations of this folder',
    flags: [json],
    run: async (context) => (await import('./commands.ts')).list(context),
  },
  {
    name: 'session show',
    summary: 'Show a saved conversation, or else the latest',
    arguments: '[id]',
    flags: [json],
    run: async (context) => (await import('./commands.ts')).show(context),
  },
  {
    name: 'session export',
    summary: 'Print a whole saved conversation, with its subagents',
    arguments: '[id]',
    flags: [{ flags: '--format <format>', description: 'what to print', choices: ['markdown', 'json', 'scenario'] }],
    run: async (context) => (await import('./commands.ts')).exportSession(context),
  },
];

const CHAT_COMMANDS: readonly ChatCommand[] = [
  {
    name: 'rename',
    summary: 'Give this conversation a name',
    run: async (context) => (await import('./chat-commands.ts')).rename(context),
  },
  {
    name: 'export',
    summary: 'Write this conversation to FILE, as Markdown',
    run: async (context) => (await import('./chat-commands.ts')).exportFile(context),
  },
];

export default {
  name: 'sessions',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => recorder);
    host.add(sessionStoreSlot, (services): SessionStore => ({
      pathOf: (conversation) => sessionPath(conversation, services.environment),
      list: async (options) => (await import('./find.ts')).listSessions(services.environment, options),
      resume: async (options, provide) =>
        (await import('./resume.ts')).resume(services.get(runtimeSlot), options, provide),
      read: async (wanted) => (await import('./saved.ts')).readSaved(wanted, services.environment),
      runsOf: async (agent) => (await import('./runs.ts')).runsOf(agent, services.environment),
      checkNewId: async (id) => (await import('./find.ts')).checkNewId(id, services.environment),
    }));
    for (const command of COMMANDS) host.add(commandSlot, () => command);
    for (const command of CHAT_COMMANDS) host.add(chatCommandSlot, () => command);
  },
} satisfies Plugin;
