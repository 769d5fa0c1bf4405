import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError, type ModelReply, type ModelRequest, type Run } from '@troupejs/core';
import { limitsOf } from '../contracts/index.ts';
import { hinted } from './hints.ts';

const FIRST_DELAY_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_WAIT_MS = 5 * 60_000;
/** For a fault that time is unlikely to mend, such as a server that is not running, unless the user sets a limit. */
const FEW_RETRIES = 4;

export type Send = (request: ModelRequest) => Promise<ModelReply>;

/** The one place that sends a request again. */
export async function sendWithRetries(request: ModelRequest, run: Run, send: Send): Promise<ModelReply> {
  for (let retries = 0; ;) {
    try {
      return await send(request);
    } catch (error) {
      if (request.signal.aborted || !ModelError.is(error) || error.kind !== 'transient') throw error;
      const isRepeat = error.hint !== 'amended';
      if (isRepeat && retries >= mostRetries(error, run)) throw giveUp(error, `Gave up after ${retries + 1} attempts.`);
      const delayMs = isRepeat ? (error.retryAfterMs ?? backoff(retries)) : 0;
      if (delayMs > LONGEST_WAIT_MS) throw giveUp(error, `It asks for a wait of ${Math.ceil(delayMs / 1000)} s.`);
      if (isRepeat) retries++;
      run.emit({ type: 'retry', reason: error.message, delayMs });
      await sleep(delayMs, undefined, { signal: request.signal });
    }
  }
}

function mostRetries({ hint }: ModelError, run: Run): number {
  const chosen = run.root.request.limits?.retries ?? run.services.environment.settings.limits?.retries;
  return chosen ?? (hint === 'busy' ? limitsOf(run).retries : FEW_RETRIES);
}

function backoff(attempt: number): number {
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** attempt, LONGEST_BACKOFF_MS) * (1 - Math.random() / 4));
}

function giveUp(error: ModelError, why: string): ModelError {
  return hinted('gave-up', new ModelError('final', `${error.message} ${why}`, { cause: error }));
}
