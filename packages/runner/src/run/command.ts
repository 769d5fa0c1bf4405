import type { Receipt, RunEvent, Run, RunStatus } from '@troupejs/core';
import { maskSecrets, openConversation, type Command, type CommandContext } from '@troupejs/kit/contracts';
import { painter, plainText, receiptTree, safeJson } from '@troupejs/kit/text';
import { activityLine, problemLine } from './progress.ts';
import { readPromptInTime } from './read-prompt.ts';

const EXIT_CODES: Readonly<Record<RunStatus, number>> = { done: 0, failed: 1, denied: 3, limit: 4, interrupted: 130 };
const HOW_TO_APPROVE = 'Approve such calls in advance with --allow, or choose a looser --permission-mode.';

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
  filesChanged: [],
  commands: [],
  denials: [],
  children: [],
};

export const runCommand: Command = {
  name: 'run',
  summary: 'Run an agent on one prompt, with no questions asked',
  arguments: '[prompt...]',
  flags: [
    { flags: '-o, --output <format>', description: 'what goes to stdout', choices: ['text', 'json', 'stream-json'] },
  ],
  startsRuns: true,
  run: runHeadless,
};

async function runHeadless(context: CommandContext): Promise<number> {
  const { runtime, terminal, signal, flags } = context;
  const output = flags.output ?? 'text';
  const paint = painter(terminal.stderr, runtime.environment.env);
  const print = (text: string): boolean => terminal.stdout.write(`${maskSecrets(runtime, text)}\n`);
  const report = (text: string): boolean => terminal.stderr.write(`${maskSecrets(runtime, text)}\n`);
  const onEvent = (event: RunEvent, run: Run): void => {
    if (output === 'stream-json') print(safeJson(event));
    const line = problemLine(event, run, paint) ?? (output === 'text' ? activityLine(event, run, paint) : undefined);
    if (line !== undefined) report(line);
  };

  const answer = async (prompt: string): Promise<Receipt> => {
    const { conversation, options, warnings } = await openConversation(runtime, context.runOptions);
    for (const warning of warnings) report(paint('yellow', `warning: ${plainText(warning)}`));
    return conversation.send({ ...options, prompt, signal, onEvent });
  };
  const prompt = await readPromptInTime(context);
  const receipt = await (prompt === undefined ? NEVER_STARTED : answer(prompt));

  if (output === 'json') print(safeJson(receipt, 2));
  if (output === 'text' && receipt !== NEVER_STARTED) {
    if (receipt.text) print(plainText(receipt.text).trimEnd());
    report(`\n${receiptTree(receipt, paint).join('\n')}`);
  }
  if (receipt.status !== 'done') {
    const advice = receipt.status === 'denied' ? ` ${HOW_TO_APPROVE}` : '';
    report(paint('red', `${receipt.status}: ${plainText(receipt.reason ?? '')}${advice}`));
  }
  return EXIT_CODES[receipt.status];
}
