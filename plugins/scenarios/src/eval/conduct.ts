import { setMaxListeners } from 'node:events';
import { TroupeError } from '@troupejs/core';
import pLimit from 'p-limit';
import { attempt } from '../attempt.ts';
import { onStage, type Setting } from '../stage.ts';
import type { Job } from './plan.ts';
import type { Purse } from './purse.ts';
import type { Trial } from './record.ts';

export interface Conditions {
  readonly setting: Setting;
  readonly purse: Purse;
  readonly parallel: number;
  readonly signal: AbortSignal;
  readonly warn: (message: string) => void;
}

/** Does the jobs side by side, and hands over each that ends by itself. After a fault, it stops the others and throws. */
export async function conduct(
  jobs: readonly Job[],
  conditions: Conditions,
  keep: (trial: Trial) => Promise<void>,
): Promise<void> {
  const fault = new AbortController();
  const signal = AbortSignal.any([conditions.signal, fault.signal]);
  setMaxListeners(0, signal);
  const doJob = async (job: Job): Promise<void> => {
    if (signal.aborted || conditions.purse.isEmpty) return;
    const trial = await runOnce(job, { ...conditions, signal });
    if (trial) await keep(trial);
  };
  await pLimit(conditions.parallel).map(jobs, (job) => doJob(job).catch((error: unknown) => fault.abort(error)));
  fault.signal.throwIfAborted();
}

/** `undefined` for a run that was cut short, which says nothing about the agent. */
function runOnce({ pairing, scenario, options, run }: Job, conditions: Conditions): Promise<Trial | undefined> {
  const { setting, purse, signal, warn } = conditions;
  const which = { path: pairing.path, model: pairing.model, run };
  return onStage(scenario, setting, async (stage) => {
    const started = performance.now();
    const seconds = (): number => Math.round(performance.now() - started) / 1000;
    try {
      const { outcome, difference } = await attempt(scenario, stage, {
        options,
        provide: [purse.provide],
        signal,
        warn,
      });
      const { status, costUsd, session } = outcome.receipt;
      if (signal.aborted || (status === 'limit' && purse.isEmpty)) return undefined;
      const { turns } = outcome;
      return {
        ...which,
        passed: difference === undefined,
        difference,
        status,
        costUsd,
        turns,
        seconds: seconds(),
        session,
      };
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!TroupeError.is(error)) throw error;
      const difference = error.message;
      return { ...which, passed: false, difference, status: 'failed', costUsd: 0, turns: 0, seconds: seconds() };
    }
  });
}
