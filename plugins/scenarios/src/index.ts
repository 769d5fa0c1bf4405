import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot, type Command } from '@troupejs/kit/contracts';

const OUTPUT_FLAGS = [
  { flags: '--json', description: 'print JSON' },
  { flags: '-o, --output <format>', description: 'what goes to stdout', choices: ['text', 'json', 'junit'] },
];

const COMMANDS: readonly Command[] = [
  {
    name: 'agent test',
    summary: 'Run the scenarios that are kept beside the agents, with no key',
    arguments: '[scenario...]',
    flags: [
      ...OUTPUT_FLAGS,
      { flags: '--live', description: 'use the real model in place of the scripted replies' },
      { flags: '-m, --model <model>', description: 'the model for --live' },
    ],
    run: async (context) => (await import('./test-command.ts')).test(context),
  },
  {
    name: 'agent eval',
    summary: 'Run the scenarios many times on real models, and show how often they pass',
    arguments: '[file...]',
    flags: [
      ...OUTPUT_FLAGS,
      { flags: '-m, --model <model>', description: 'a model to try; give it once for each', repeatable: true },
      { flags: '--runs <count>', description: 'for each scenario and model (default: 5)' },
      { flags: '--parallel <count>', description: 'runs at a time (default: 4)' },
      { flags: '--baseline <file>', description: 'an earlier report; exit 1 if a pass rate has dropped' },
      { flags: '--report <file>', description: 'keep the JSON report in this file, after each run' },
      { flags: '--shard <k/n>', description: 'do only part K of N, counting from 1' },
      { flags: '--merge', description: 'run nothing: the files are the reports of shards, to be joined' },
    ],
    startsRuns: true,
    run: async (context) => (await import('./eval/command.ts')).evaluate(context),
  },
];

export default {
  name: 'scenarios',
  apiVersion: API_VERSION,
  setup(host) {
    for (const command of COMMANDS) host.add(commandSlot, () => command);
  },
} satisfies Plugin;
