import { API_VERSION, type Plugin } from '@troupejs/core';
import {
  chatCommandSlot,
  commandSlot,
  powerComparisonSlot,
  type ChatCommand,
  type Command,
} from '@troupejs/kit/contracts';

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
    name: 'agent create',
    summary: 'Write a new agent, with the help of a model',
    flags: [
      json,
      { flags: '--path <folder>', description: "the format's folder to write in, such as .opencode" },
      { flags: '--description <text>', description: 'what the agent should do' },
      { flags: '--mode <mode>', description: 'where it may run', choices: ['all', 'primary', 'subagent'] },
      { flags: '--tools <names>', description: 'its tools, with commas between them; "" for none' },
      { flags: '--permissions <names>', description: 'the same as --tools' },
      { flags: '--format <format>', description: 'the format to write; by default the one that the project uses' },
      { flags: '-m, --model <model>', description: 'the model that writes it' },
    ],
    run: async (context) => (await import('./create/command.ts')).create(context),
  },
  {
    name: 'agent convert',
    summary: 'Write an agent in another format, without widening what it can do',
    arguments: '[name]',
    flags: [
      json,
      { flags: '--to <format>', description: 'the format to write' },
      { flags: '--all', description: 'every agent of the project' },
      { flags: '--from <format>', description: 'with --all, only the agents of this format' },
      { flags: '--allow-wider', description: 'go ahead where the target cannot express a limit' },
      { flags: '--force', description: 'overwrite existing files' },
      { flags: '--dry-run', description: 'print the files instead of writing them' },
      { flags: '--check', description: 'write nothing, and fail if a copy is missing or has drifted' },
    ],
    run: async (context) => (await import('./convert/command.ts')).convert(context),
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
];

const CHAT_COMMANDS: readonly ChatCommand[] = [
  {
    name: 'create-agent',
    summary: 'Write a new agent',
    run: async (context) => (await import('./create/chat.ts')).createInChat(context),
  },
  {
    name: 'update-agent',
    summary: 'Change an agent, seeing the diff first',
    run: async (context) => (await import('./create/update.ts')).update(context),
  },
];

export default {
  name: 'agent-commands',
  apiVersion: API_VERSION,
  setup(host) {
    for (const command of COMMANDS) host.add(commandSlot, () => command);
    host.add(
      powerComparisonSlot,
      () => async (before, after) => (await import('./diff/differences.ts')).differencesBetween(before, after),
    );
    for (const command of CHAT_COMMANDS) host.add(chatCommandSlot, () => command);
  },
} satisfies Plugin;
