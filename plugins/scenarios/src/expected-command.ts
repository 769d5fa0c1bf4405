import { once } from 'node:events';
import type { Runtime } from '@troupejs/core';
import { environmentWithoutSecrets } from '@troupejs/kit/contracts';
import { findProgram } from '@troupejs/kit/files';
import { startProcess } from '@troupejs/kit/process';
import { oneLine } from '@troupejs/kit/text';

const MOST_MINUTES = 10;
const KEPT_CHARACTERS = 4000;
const SHOWN_LINES = 15;
/** For the last of the output. A process that left the group may hold the pipes open for ever. */
const DRAIN_MS = 1000;

/** Runs a scenario's last command at the root of its copy, without the user's keys, and says how it failed. */
export async function failureOf(command: string, stage: Runtime, signal: AbortSignal): Promise<string | undefined> {
  const { environment } = stage;
  const shell = findProgram('bash', environment) ?? '/bin/sh';
  const place = { cwd: environment.projectRoot, env: environmentWithoutSecrets(stage) };
  const group = await startProcess(shell, ['-c', command], place);
  const pipes = [group.child.stdout, group.child.stderr].filter((pipe) => pipe !== null);
  let output = '';
  for (const pipe of pipes) {
    pipe.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_CHARACTERS)));
  }
  const drained = once(group.child, 'close');

  let isLate = false;
  const end = (): void => void group.end();
  const timer = setTimeout(() => {
    isLate = true;
    end();
  }, MOST_MINUTES * 60_000);
  signal.addEventListener('abort', end);
  if (signal.aborted) end();
  const exit = await group.exited;
  clearTimeout(timer);
  signal.removeEventListener('abort', end);
  await group.end();
  const giveUp = setTimeout(() => pipes.forEach((pipe) => pipe.destroy()), DRAIN_MS);
  await drained;
  clearTimeout(giveUp);

  if (exit.code === 0 && !isLate) return undefined;
  const ending = isLate ? `took more than ${MOST_MINUTES} minutes` : `ended with ${exit.code ?? exit.signal}`;
  const lastLines = output.trimEnd().split('\n').slice(-SHOWN_LINES);
  return [`command: ${oneLine(command)} ${ending}`, ...lastLines].join('\n').trimEnd();
}
