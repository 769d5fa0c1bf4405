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
  {
    name: 'agent diff',
    summary: 'Compare what the agents can do with a git revision; exit 1 if anything widened',
    arguments: '<revision>',
    flags: [
      json,
      { flags: '-o, --output <format>', description: 'what goes to stdout', choices: ['text', 'json', 'markdown'] },
    ],
    run: async (context) => (await import('./diff/command.ts')).diff(context),
  },
  {
    name: 'agent test',
    summary: 'Run the scenarios that are kept beside the agents, with no key',
    arguments: '[scenario...]',
    flags: [
      json,
      { flags: '-o, --output <format>', description: 'what goes to stdout', choices: ['text', 'json', 'junit'] },
      { flags: '--live', description: 'use the real model in place of the scripted replies' },
      { flags: '-m, --model <model>', description: 'the model for --live' },
    ],
    run: async (context) => (await import('./scenario/command.ts')).test(context),
  },
];

export default {
  name: 'agent-commands',
  apiVersion: API_VERSION,
  setup(host) {
    for (const command of COMMANDS) host.add(commandSlot, () => command);
  },
} satisfies Plugin;
