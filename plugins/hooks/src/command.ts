import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Run } from '@troupejs/core';
import { environmentWithoutSecrets, maskSecrets, type HookAction, type HookOutput } from '@troupejs/kit/contracts';
import { displayPath, findProgram } from '@troupejs/kit/files';
import { types } from '@troupejs/kit/formats';
import { withRevisedFiles } from '@troupejs/kit/hooks';
import { startProcess } from '@troupejs/kit/process';
import type { Outcome } from './fire.ts';
import type { Due } from './select.ts';

const MOST_CHARACTERS = 1024 * 1024;
const LONGEST_MESSAGE = 10_000;
const DRAIN_MS = 200;
const BLOCKS = 2;
/** What a shell exits with when the program is not executable, or not there. */
const CANNOT_START = new Set([126, 127]);
/** How Node, Bun, Deno, Python, Ruby, PHP and npx say that a script, or something that it imports, is not there. */
const LACKS_CODE =
  /Cannot find (module|package)|Module not found|No module named|\(LoadError\)|Could not open input file|could not determine executable/;
/** The refusal in an answer that does not parse, as when the hook has put a command with quotes into its reason. */
const REFUSAL = /"(decision|permissionDecision|permission|behavior)"\s*:\s*"(deny|block|ask)"/;

type Command = Extract<HookAction, { type: 'command' }>;

interface Finished {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export async function runCommand(due: Due, action: Command, run: Run, signal?: AbortSignal): Promise<Outcome> {
  const { hook, dialect, occasion } = due;
  const file = hook.origin.path ? ` (${displayPath(hook.origin.path, run.services.environment)})` : '';
  const subject = `The ${hook.event} hook "${action.command}"${file}`;
  const shown = (text: string): string => clip(maskSecrets(run.services, text).trim());
  const { code, stdout, stderr } = await runToEnd(due, action, run, signal).catch((error: unknown): Finished => ({
    code: 127,
    stdout: '',
    stderr: messageOf(error),
  }));

  if (code === null)
    return { broken: { reason: `${subject} was killed, or took more than ${hook.timeoutSeconds} s.` } };
  if (CANNOT_START.has(code) || (code === 1 && LACKS_CODE.test(stderr))) {
    return { broken: { reason: `${subject} could not start: ${shown(stderr)}.`, cannotStart: true } };
  }
  if (code === BLOCKS) return { decision: 'deny', reason: shown(stderr) || 'blocked, with no reason given.' };
  if (stdout.length > MOST_CHARACTERS) return { broken: { reason: `${subject} printed more than 1 MiB.` } };

  const output = outputOf(stdout);
  if (occasion.moment !== 'session-start' && REFUSAL.test(output.text))
    return { broken: { reason: `${subject} seems to object, but what it printed is not one JSON object.` } };

  const answer = dialect.answer(output, occasion);
  const { reason, context, notice, halt } = answer;
  // A guard that has printed its refusal means it, whatever it exits with.
  if (code === 0 || answer.decision === 'deny') {
    return {
      ...answer,
      reason: reason && shown(reason),
      context: context && shown(context),
      notice: notice && shown(notice),
      halt: halt && shown(halt),
    };
  }
  if (hook.failsClosed) return { broken: { reason: `${subject} exited with ${code}. ${shown(stderr)}`.trim() } };
  const message = `${subject} exited with ${code}, which blocks nothing. ${shown(stderr)}`.trim();
  run.emit({ type: 'notice', severity: 'warning', message });
  return {};
}

function clip(text: string): string {
  if (text.length <= LONGEST_MESSAGE) return text;
  return `${text.slice(0, LONGEST_MESSAGE).toWellFormed()}\n[${text.length - LONGEST_MESSAGE} more characters left out]`;
}

function outputOf(stdout: string): HookOutput {
  const text = stdout.trim();
  try {
    const json = types.map.read(JSON.parse(text));
    return json ? { text: '', json } : { text, json: {} };
  } catch {
    return { text, json: {} };
  }
}

async function runToEnd(
  { hook, dialect, occasion }: Due,
  action: Command,
  run: Run,
  signal?: AbortSignal,
): Promise<Finished> {
  const { services } = run;
  const input = maskSecrets(services, JSON.stringify(dialect.input(hook, occasion, run)));
  const env = {
    ...environmentWithoutSecrets(services),
    ...run.agent.shellEnv,
    ...dialect.variables(run),
    ...action.env,
  };
  const shell = findProgram('bash', services.environment) ?? '/bin/sh';
  // For an agent in a worktree too, a relative path means the project's file.
  const command = withRevisedFiles(action.command, action.cwd ?? services.environment.cwd, services.environment);
  const group = await startProcess(shell, ['-c', command], { cwd: action.cwd ?? run.cwd, env, stdio: 'pipe' });
  const { child } = group;
  const stdout = keep(child.stdout);
  const stderr = keep(child.stderr);
  const closed = once(child, 'close');
  const over = new AbortController();
  child.stdin?.end(input);
  try {
    const waiting = { signal: signal ? AbortSignal.any([signal, over.signal]) : over.signal };
    const exit = await Promise.race([group.exited, sleep(hook.timeoutSeconds * 1000, undefined, waiting)]);
    // Something that the hook left running may hold its output open.
    if (exit) await Promise.race([closed, sleep(DRAIN_MS, undefined, waiting)]);
    return { code: exit?.code ?? null, stdout: stdout(), stderr: stderr() };
  } finally {
    over.abort();
    await group.end();
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  }
}

function keep(stream: Readable | null): () => string {
  let text = '';
  stream?.setEncoding('utf8').on('data', (chunk: string) => {
    if (text.length <= MOST_CHARACTERS) text += chunk;
  });
  return () => text;
}
