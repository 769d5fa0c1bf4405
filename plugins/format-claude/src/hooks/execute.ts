import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Run } from '@troupejs/core';
import { environmentWithoutSecrets, maskSecrets } from '@troupejs/kit/contracts';
import { findProgram } from '@troupejs/kit/files';
import { types } from '@troupejs/kit/formats';
import { startProcess } from '@troupejs/kit/process';
import type { Hook } from './read.ts';

const MOST_CHARACTERS = 1024 * 1024;
const LONGEST_MESSAGE = 10_000;
const DRAIN_MS = 200;
/** What a shell exits with when the program is not executable, or not there. */
const CANNOT_START = new Set([126, 127]);

export interface Outcome {
  /** Why the hook blocks. */
  readonly objection?: string;
  /** Why it wants the user asked. */
  readonly question?: string;
  readonly updatedInput?: object;
  /** It gave no answer. */
  readonly broken?: { readonly reason: string; readonly cannotStart?: boolean };
}

interface Finished {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export async function executeHook(hook: Hook, run: Run, details: object): Promise<Outcome> {
  const subject = `The ${hook.event} hook "${hook.command}"`;
  const shown = (text: string): string => maskSecrets(run.services, text).trim().slice(0, LONGEST_MESSAGE);
  const input = {
    hook_event_name: hook.event,
    session_id: run.conversation.id,
    cwd: run.cwd,
    agent_type: run.agent.name,
    ...details,
  };
  const { code, stdout, stderr } = await finish(hook, run, JSON.stringify(input)).catch((error: unknown): Finished => ({
    code: 127,
    stdout: '',
    stderr: messageOf(error),
  }));
  run.signal.throwIfAborted();
  if (code === null)
    return { broken: { reason: `${subject} was killed, or took more than ${hook.timeoutSeconds} s.` } };
  if (CANNOT_START.has(code))
    return { broken: { reason: `${subject} could not start: ${shown(stderr)}.`, cannotStart: true } };
  if (code === 2) return { objection: shown(stderr) || 'blocked, with no reason given.' };
  if (code === 0 && stdout.length > MOST_CHARACTERS)
    return { broken: { reason: `${subject} printed more than 1 MiB.` } };
  if (code === 0) return readAnswer(stdout, shown);
  run.emit({
    type: 'notice',
    severity: 'warning',
    message: `${subject} exited with ${code}, which blocks nothing. ${shown(stderr)}`.trim(),
  });
  return {};
}

/** A hook that succeeds may print a decision as JSON. Anything else that it prints is its own business. */
function readAnswer(stdout: string, shown: (text: string) => string): Outcome {
  let answer: Readonly<Record<string, unknown>>;
  try {
    answer = types.map.read(JSON.parse(stdout)) ?? {};
  } catch {
    return {};
  }
  const specific = types.map.read(answer.hookSpecificOutput) ?? {};
  const reason = shown(types.text.read(specific.permissionDecisionReason ?? answer.reason) ?? 'no reason was given.');
  if (specific.permissionDecision === 'deny' || answer.decision === 'block') return { objection: reason };
  return {
    question: specific.permissionDecision === 'ask' ? reason : undefined,
    updatedInput: types.map.read(specific.updatedInput),
  };
}

async function finish({ command, timeoutSeconds }: Hook, run: Run, input: string): Promise<Finished> {
  const { services, cwd } = run;
  const env = {
    ...environmentWithoutSecrets(services),
    ...run.agent.shellEnv,
    CLAUDE_PROJECT_DIR: services.environment.projectRoot,
  };
  const group = await startProcess(findProgram('bash', services.environment) ?? '/bin/sh', ['-c', command], {
    cwd,
    env,
    stdio: 'pipe',
  });
  const { child } = group;
  const [stdout, stderr] = [keep(child.stdout), keep(child.stderr)];
  const closed = once(child, 'close');
  const over = new AbortController();
  child.stdin?.end(input);
  try {
    const waiting = { signal: AbortSignal.any([run.signal, over.signal]) };
    const exit = await Promise.race([group.exited, sleep(timeoutSeconds * 1000, undefined, waiting)]);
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
  stream?.setEncoding('utf8').on('data', (chunk: string) => (text += text.length > MOST_CHARACTERS ? '' : chunk));
  return () => text;
}
