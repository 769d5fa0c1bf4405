import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasOnlyZombies } from './identity.ts';

export interface ProcessOptions {
  readonly cwd: string;
  /** The whole environment: nothing is inherited. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Omitted: no stdin, and pipes for stdout and stderr. */
  readonly stdio?: StdioOptions;
}

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

/** A child and all that it starts, unless a process leaves the group by itself. */
export interface ProcessGroup {
  readonly child: ChildProcess;
  /** The end of the child itself. Its descendants may live on, and its output may still be on the way. */
  readonly exited: Promise<Exit>;
  /** Whether any process of the group still runs. */
  isAlive(): boolean;
  /** Sends TERM, and KILL to what is left after `graceMs` (omitted: a second). Safe to call at any time, and twice. */
  end(graceMs?: number): Promise<void>;
}

const POLL_MS = 10;
const WATCH_MS = 500;

/** The ids of the groups that are known to be ours. An empty group's id can be given to a stranger. */
const living = new Set<number>();

/**
 * Starts a program in a process group of its own, with no terminal. Rejects when it cannot start.
 * A group that is still there when this process exits is killed.
 */
export async function startProcess(
  file: string,
  args: readonly string[],
  { cwd, env, stdio = ['ignore', 'pipe', 'pipe'] }: ProcessOptions,
): Promise<ProcessGroup> {
  const child = spawn(file, args, { cwd, env, stdio, detached: true });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  if (living.size === 0) process.on('exit', killAll);
  living.add(pid);
  // A child that has stopped reading shows that by exiting, which is where its owner looks.
  child.stdin?.on('error', () => undefined);

  const exited = new Promise<Exit>((resolve) => child.once('exit', (code, signal) => resolve({ code, signal })));
  const isAlive = (): boolean => signalGroup(pid, 0) && !hasOnlyZombies(pid);
  void exited.then(async () => {
    while (isAlive()) await sleep(WATCH_MS, undefined, { ref: false });
    forget(pid);
  });

  async function end(group: number, graceMs = 1000): Promise<void> {
    const deadline = performance.now() + graceMs;
    signalGroup(group, 'SIGTERM');
    while (isAlive() && performance.now() < deadline) await sleep(POLL_MS);
    signalGroup(group, 'SIGKILL');
    forget(group);
    await exited;
  }
  return { child, exited, isAlive, end: (graceMs) => end(pid, graceMs) };
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return living.has(group) && process.kill(-group, signal);
  } catch {
    forget(group);
    return false;
  }
}

function forget(group: number): void {
  if (living.delete(group) && living.size === 0) process.off('exit', killAll);
}

function killAll(): void {
  for (const group of living) signalGroup(group, 'SIGKILL');
}
