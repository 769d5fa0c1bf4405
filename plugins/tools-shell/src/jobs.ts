import { messageOf, type Run, type ToolContext, type ToolResult } from '@troupejs/core';
import { backgroundSignal, type StandardTools } from '@troupejs/kit/contracts';
import { oneLine } from '@troupejs/kit/text';
import { pathIn, perConversation } from '@troupejs/kit/tools';
import { Command } from './command.ts';
import { waitFor } from './wait-for.ts';
import { listForUser, showProgress } from './watching.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_WAIT_MS = 600_000;
const MAX_RUNNING_JOBS = 20;

const jobsOf = perConversation((conversation) => {
  const jobs = new Map<string, Command>();
  conversation.onClose(async () => {
    await Promise.all([...jobs.values()].map((job) => job.end('Its conversation ended.')));
  });
  return jobs;
});

export async function runCommand(input: StandardTools['shell'], context: ToolContext): Promise<ToolResult> {
  const { run } = context;
  const [wish, startedAt] = [backgroundSignal(run), Date.now()];
  let isMoved = false;
  const jobs = jobsOf(run.conversation);
  const yieldMs = input.background ? 0 : (input.yield_ms ?? Infinity);
  if (yieldMs < Infinity && [...jobs.values()].filter((job) => job.isAlive).length >= MAX_RUNNING_JOBS) {
    return neverStarted(`${MAX_RUNNING_JOBS} jobs are running, which is the most. End one first.`);
  }
  const command = await Command.start({ ...input, cwd: pathIn(run, input.cwd ?? '.') }, run).catch(messageOf);
  if (typeof command === 'string') return neverStarted(command);
  const timeoutMs = input.timeout_ms || (yieldMs < Infinity ? Infinity : DEFAULT_TIMEOUT_MS);
  const timedOut = waitFor(command.finished, timeoutMs).then(async () => {
    if (!command.isFinished && !isMoved) await command.end(`It timed out after ${timeoutMs / 1000} s, and was killed.`);
  });

  await showProgress(command, context, waitFor(timedOut, yieldMs, AbortSignal.any([run.signal, wish])));
  isMoved = wish.aborted;
  if (run.signal.aborted) await command.end('It was interrupted.');
  if (command.isFinished && !command.isAlive && !input.background) return report(command);
  const id = String(jobs.size + 1);
  jobs.set(id, command);
  listForUser(command, startedAt, run);
  const result = report(command, id);
  if (!isMoved) return result;
  const note = 'The user moved it to the background, so do not wait for it unless they ask.';
  return { ...result, content: [...result.content, { type: 'text', text: note }] };
}

export async function watchJob({ id, wait_ms = 0 }: StandardTools['job_output'], run: Run): Promise<ToolResult> {
  const job = findJob(id, run);
  await waitFor(job.finished, Math.min(wait_ms, MAX_WAIT_MS), run.signal);
  return report(job, id);
}

export async function killJob({ id, force }: StandardTools['job_kill'], run: Run): Promise<ToolResult> {
  const job = findJob(id, run);
  await job.end('It was killed.', force ? 0 : undefined);
  return { ...report(job, id), isError: false };
}

/** For a summary, after which the agent would not know of them. */
export function runningJobs(run: Run): string | undefined {
  const lines = [...jobsOf(run.conversation)]
    .filter(([, job]) => job.isAlive)
    .map(([id, job]) => `- Job ${id}: ${oneLine(job.text, 200)}`);
  return lines.length > 0 ? ['Your jobs that still run:', ...lines].join('\n') : undefined;
}

function neverStarted(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: true, effects: [] };
}

function findJob(id: string, run: Run): Command {
  const jobs = jobsOf(run.conversation);
  const job = jobs.get(id);
  if (job) return job;
  throw new Error(`There is no job "${id}". The jobs of this conversation: ${[...jobs.keys()].join(', ') || 'none'}.`);
}

function report(command: Command, id?: string): ToolResult {
  const output = command.takeOutput().trimEnd();
  const isError = command.isFinished && (command.exitCode !== 0 || !command.hasBegun || !!command.endedBecause);
  const isPlain = !isError && id === undefined && output !== '';
  const text = isPlain ? output : `${output}\n[${stateOf(command, id)}]`.replace(/^\n/, '');
  return {
    content: [{ type: 'text', text }],
    isError,
    isWaiting: !command.isFinished,
    effects: command.isFinished && !command.hasBegun ? [] : undefined,
  };
}

function stateOf({ isFinished, isAlive, hasBegun, endedBecause, exitCode }: Command, id?: string): string {
  if (!isFinished) return `Running as job ${id}.`;
  if (!hasBegun) {
    return `${endedBecause ?? ''} The command did not run: the shell got no further than its sandbox.`.trim();
  }
  const ending = endedBecause ?? (exitCode === undefined ? 'It was ended by a signal.' : `Exit code ${exitCode}.`);
  return isAlive && id ? `${ending} What it left running is job ${id}.` : ending;
}
