import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError, phases, type Middleware } from '@troupejs/core';
import { limitsOf } from '../contracts/index.ts';

const FIRST_DELAY_MS = 500;
const LONGEST_BACKOFF_MS = 8_000;
const LONGEST_WAIT_MS = 5 * 60_000;

/** The one layer that sends a request again. It is innermost, so that the others see only the last attempt. */
export const retry: Middleware = {
  name: 'retry',
  order: phases.send,
  async model(request, run, next) {
    const { retries } = limitsOf(run);
    for (let attempt = 0; ; attempt++) {
      try {
        return await next(request);
      } catch (error) {
        if (request.signal.aborted || !ModelError.is(error) || error.kind !== 'transient') throw error;
        if (attempt >= retries) throw giveUp(error, `Gave up after ${attempt + 1} attempts.`);
        const delayMs = error.retryAfterMs ?? backoff(attempt);
        if (delayMs > LONGEST_WAIT_MS) throw giveUp(error, `It asks for a wait of ${Math.ceil(delayMs / 1000)} s.`);
        run.emit({ type: 'retry', reason: error.message, delayMs });
        await sleep(delayMs, undefined, { signal: request.signal });
      }
    }
  },
};

function backoff(attempt: number): number {
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** attempt, LONGEST_BACKOFF_MS) * (1 - Math.random() / 4));
}

function giveUp(error: ModelError, why: string): ModelError {
  return new ModelError('final', `${error.message} ${why}`, { cause: error });
}
