import type { Run } from '@troupejs/core';

/** Gives the work a signal that aborts when the run stops or the time is up, and names which of the two it was. */
export async function withDeadline<T>(
  host: string,
  ms: number,
  run: Run,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = AbortSignal.timeout(ms);
  try {
    return await work(AbortSignal.any([run.signal, deadline]));
  } catch (error) {
    run.signal.throwIfAborted();
    throw deadline.aborted ? new Error(`${host} did not finish answering in ${ms / 1000} s.`, { cause: error }) : error;
  }
}
