import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot, type Command } from '@troupejs/kit/contracts';

const json = { flags: '--json', description: 'print JSON' };

const COMMANDS: readonly Command[] = [
  {
    name: 'agent list',
    summary: 'Show every agent that was found, and its tools',
    flags: [json],
    run: async (context) => (await import('./list.ts')).list(context),
  },
  {
    name: 'agent explain',
    summary: 'Show what an agent can really do, and where each part comes from',
    arguments: '[name]',
    flags: [json],
    run: async (context) => (await import('./explain/command.ts')).explain(context),
  },
  {
    name: 'agent check',
    summary: 'Find what is wrong with the agent files',
    flags: [
      json,
      { flags: '--strict', description: 'fail on warnings too' },
      { flags: '-o, --output <format>', description: 'what goes to stdout', choices: ['text', 'json', 'github'] },
    ],
    run: async (context) => (await import('./check/command.ts')).check(context),
  },
];

export default {
  name: 'agent-commands',
  apiVersion: API_VERSION,
  setup(host) {
    for (const command of COMMANDS) host.add(commandSlot, () => command);
  },
} satisfies Plugin;
