import { API_VERSION, runtimeSlot, slots, type Plugin } from '@troupejs/core';
import { commandSlot, sessionStoreSlot, type Command, type SessionStore } from '@troupejs/kit/contracts';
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

export default {
  name: 'sessions',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.middleware, () => recorder);
    host.add(sessionStoreSlot, (services): SessionStore => ({
      list: async () => (await import('./find.ts')).listSessions(services.environment),
      pathOf: (conversation) => sessionPath(conversation, services.environment),
      resume: async (options, provide) =>
        (await import('./resume.ts')).resume(services.get(runtimeSlot), options, provide),
    }));
    for (const command of COMMANDS) host.add(commandSlot, () => command);
  },
} satisfies Plugin;
