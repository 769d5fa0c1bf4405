import { readdirSync, readFileSync } from 'node:fs';

const HAS_PROC = process.platform === 'linux';

interface Status {
  /** It has ended, and only waits for a parent to collect it, which in a container may be never. */
  readonly isZombie: boolean;
  readonly group: number;
  readonly birth: string;
}

function statusOf(pid: number | string): Status | undefined {
  try {
    const line = HAS_PROC ? readFileSync(`/proc/${pid}/stat`, 'latin1') : '';
    // The name ahead of these fields may hold spaces and brackets.
    const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
    const [state, group, birth] = [fields[0], fields[2], fields[19]];
    return birth === undefined ? undefined : { isZombie: state === 'Z', group: Number(group), birth };
  } catch {
    return undefined;
  }
}

/** What tells this process from another that is later given its id. */
export function ownBirth(): string {
  // Where the system does not say, the time still tells one run of Troupe from an earlier one with the same id.
  return statusOf(process.pid)?.birth ?? `t${Math.round(performance.timeOrigin)}`;
}

/** Only on Linux can an id that has been reused, or a process that has not been collected, be told from a living one. */
export function isRunning(pid: number, birth?: string): boolean {
  if (pid === process.pid) return birth === undefined || birth === ownBirth();
  const status = statusOf(pid);
  if (status) return !status.isZombie && (birth === undefined || birth === status.birth);
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Whether a group that still answers to a signal has nothing left but processes that have ended. */
export function hasOnlyZombies(group: number): boolean {
  if (!statusOf(process.pid)) return false;
  const isLiving = (pid: string): boolean => {
    const status = statusOf(pid);
    return status?.group === group && !status.isZombie;
  };
  return !isLiving(String(group)) && !readdirSync('/proc').some((name) => /^\d/.test(name) && isLiving(name));
}
