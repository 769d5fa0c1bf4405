import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Run } from '@troupejs/core';
import { startProcess } from '@troupejs/kit/process';
import { rgPath } from '@vscode/ripgrep';
import { recordsOf } from './records.ts';

const TIMEOUT_MS = 30_000;
const LONGEST_RECORD = 10_000;

// Links are not followed. A name with a line break is skipped, because its hits could pass for another file's.
const ALWAYS = [
  '--no-config',
  '--no-messages',
  '--null',
  '--hidden',
  '--no-require-git',
  '--no-ignore-dot',
  '--glob=!.git',
  '--glob=!*\n*',
];

/** Runs ripgrep in a process of its own, which ends when the reader stops, the run stops or the time is up. */
export async function* ripgrep(
  args: readonly string[],
  cwd: string,
  separator: string,
  run: Run,
): AsyncGenerator<string[]> {
  const { home, env } = run.services.environment;
  // These two lead to the user's global list of ignored files.
  const group = await startProcess(rgPath, [...ALWAYS, ...args], {
    cwd,
    env: { HOME: home, XDG_CONFIG_HOME: env.XDG_CONFIG_HOME },
  });
  const [stdout, stderr] = [group.child.stdout as Readable, text(group.child.stderr as Readable)];
  const stop = (): void => void group.end(0);
  const timer = setTimeout(stop, TIMEOUT_MS);
  run.signal.addEventListener('abort', stop);
  try {
    run.signal.throwIfAborted();
    yield* recordsOf(stdout.setEncoding('utf8'), separator, LONGEST_RECORD);
    const { code, signal } = await group.exited;
    run.signal.throwIfAborted();
    if (signal)
      throw new Error('The search was stopped after 30 s. Search a smaller folder, or for something simpler.');
    // The code is also 2, with no message, when some file could not be opened.
    if (code === 2 && (await stderr)) throw new Error((await stderr).trim());
  } finally {
    clearTimeout(timer);
    run.signal.removeEventListener('abort', stop);
    await group.end(0);
  }
}

/** The relative path of each file under a folder that no ignore rule fits. */
export async function filesIn(folder: string, run: Run, flags: readonly string[] = []): Promise<string[]> {
  const batches = [];
  for await (const batch of ripgrep(['--files', ...flags], folder, '\0', run)) batches.push(batch);
  return batches.flat();
}
