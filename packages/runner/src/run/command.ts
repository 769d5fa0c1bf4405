import type { Receipt, RunRequest, RunStatus } from '@troupejs/core';
import { openConversation, printer } from '@troupejs/kit/contracts';
import type { Command, CommandContext, OpenedConversation } from '@troupejs/kit/contracts';
import { readPromptInTime } from './read-prompt.ts';
import { reporter } from './reporter.ts';

const EXIT_CODES: Readonly<Record<RunStatus, number>> = { done: 0, failed: 1, denied: 3, limit: 4, interrupted: 130 };

const NO_USAGE = { input: 0, output: 0, cached: 0 };
const NEVER_STARTED: Receipt = {
  status: 'limit',
  reason: 'The time limit ran out while standard input was still open. If there is none, add "< /dev/null".',
  text: '',
  session: '',
  agent: '',
  model: '',
  usage: NO_USAGE,
  totalUsage: NO_USAGE,
  costUsd: 0,
  durationMs: 0,
  turns: 0,
  filesChanged: [],
  commands: [],
  denials: [],
  children: [],
};

const OUTPUTS = ['text', 'json', 'stream-json'];

export const runCommand: Command = {
  name: 'run',
  summary: 'Run an agent on one prompt, with no questions asked',
  arguments: '[prompt...]',
  flags: [
    { flags: '-o, --output <format>', description: 'what goes to stdout', choices: OUTPUTS },
    { flags: '--input-format <format>', description: 'what comes on stdin', choices: ['text', 'stream-json'] },
    // Claude Code's. The last three ask for what this command does anyway.
    { flags: '--output-format <format>', description: '', choices: OUTPUTS, hidden: true },
    { flags: '-p, --print', description: '', hidden: true },
    { flags: '--verbose', description: '', hidden: true },
    { flags: '--include-partial-messages', description: '', hidden: true },
  ],
  startsRuns: true,
  run: runHeadless,
};

async function runHeadless(context: CommandContext): Promise<number> {
  const report = reporter(context);
  let opened: OpenedConversation | undefined;
  const answer = async (prompt: RunRequest['prompt']): Promise<number> => {
    if (!opened) {
      opened = await openConversation(context.runtime, context.runOptions);
      for (const warning of opened.warnings) printer(context).warning(warning);
    }
    const { conversation, options } = opened;
    const receipt = await conversation.send({ ...options, prompt, signal: context.signal, onEvent: report.event });
    report.receipt(receipt);
    return EXIT_CODES[receipt.status];
  };

  if (context.flags.inputFormat === 'stream-json') {
    const { readMessages } = await import('./read-messages.ts');
    let firstFailure = 0;
    for await (const prompt of readMessages(context)) {
      const exitCode = await answer(prompt);
      if (context.signal.aborted) return EXIT_CODES.interrupted;
      firstFailure ||= exitCode;
    }
    return firstFailure;
  }
  const prompt = await readPromptInTime(context);
  if (prompt !== undefined) return answer(prompt);
  report.receipt(NEVER_STARTED);
  return EXIT_CODES.limit;
}
