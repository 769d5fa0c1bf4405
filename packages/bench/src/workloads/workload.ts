import { randomUUID } from 'node:crypto';
import type { Entry } from '../model-server.ts';
import type { Launch, Trial } from '../trial.ts';

export type Sample = Readonly<Record<string, number | string>>;

export interface Workload {
  readonly title: string;
  readonly runs: number;
  /** Throws without proof that the client did the work. */
  run(trial: Trial): Promise<Sample>;
}

export const ANSWER = 'The benchmark task is complete.';

export function token(): string {
  return `proof${randomUUID().slice(0, 8)}`;
}

export function costOf({ wallMs, cpuSeconds, peakRssMib }: Launch): Sample {
  return { 'process ms': wallMs, 'CPU s': cpuSeconds, 'peak RSS MiB': peakRssMib };
}

export function isFinished({ code, stdout }: Launch): boolean {
  return code === 0 && stdout.includes(ANSWER);
}

/** Gives the first and the last request of a launch that has its proof. */
export function verify(launch: Launch, isProven: boolean, problem: string): { first: Entry; last: Entry } {
  const { timedOut, main, code, stdout, stderr } = launch;
  const [first, last] = [main[0], main.at(-1)];
  if (timedOut) throw new Error(`timed out after ${main.length} requests`);
  if (!isFinished(launch)) throw new Error(`exit ${code} without the answer: ${(stderr + stdout).slice(-300)}`);
  if (!isProven || !first || !last) throw new Error(problem);
  return { first, last };
}

/** The milliseconds from the end of each reply to the end of the next request. */
export function gapsOf({ main }: Launch): number[] {
  return main.slice(1).map(({ arrived }, index) => arrived - (main[index] as Entry).answered);
}
