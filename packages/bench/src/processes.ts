import { readdirSync, readFileSync } from 'node:fs';
import { STAGE } from './isolate.ts';

const FORKED_NOT_EXECUTED = 0x40;
const TICKS_PER_SECOND = 100;

interface Process {
  readonly pid: number;
  /** False for the harness and its process 1. */
  readonly isClient: boolean;
  readonly sharesParentMemory: boolean;
  readonly ownTicks: number;
  readonly reapedTicks: number;
}

/** User and system time so far of all clients, living or ended. */
export function clientCpuSeconds(): number {
  const ticks = processes().reduce((sum, each) => sum + each.reapedTicks + (each.isClient ? each.ownTicks : 0), 0);
  return ticks / TICKS_PER_SECOND;
}

/** Resident memory of all client processes now, or the high-water mark of one of them if that is larger. */
export function clientRssMib(): number {
  let [sum, highWater] = [0, 0];
  for (const { pid } of processes().filter((each) => each.isClient && !each.sharesParentMemory)) {
    const status = unlessEnded(() => readFileSync(`/proc/${pid}/status`, 'utf8')) ?? '';
    sum += Number(/VmRSS:\s*(\d+)/.exec(status)?.[1] ?? 0);
    highWater = Math.max(highWater, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0));
  }
  return Math.max(sum, highWater) / 1024;
}

/** The namespace holds nothing that the harness did not start. */
export function killClients(): void {
  if (process.ppid !== 1 || !STAGE) throw new Error('Clients are killed only inside the isolation.');
  for (const { pid } of processes().filter(({ isClient }) => isClient)) unlessEnded(() => process.kill(pid, 'SIGKILL'));
}

function processes(): Process[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => {
    const stat = unlessEnded(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
    if (stat === undefined) return [];
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const field = (index: number): number => Number(fields[index]);
    return {
      pid,
      isClient: pid !== 1 && pid !== process.pid,
      sharesParentMemory: (field(6) & FORKED_NOT_EXECUTED) !== 0,
      ownTicks: field(11) + field(12),
      reapedTicks: field(13) + field(14),
    };
  });
}

function unlessEnded<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
