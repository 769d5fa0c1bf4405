import { TroupeError } from '@troupejs/core';
import { sumOf } from '../play.ts';
import { readEvaluation, VERSION, type Evaluation } from './record.ts';

/** The reports of one evaluation's shards, as one. */
export function merge(paths: readonly string[]): Evaluation {
  const parts = paths.map((path) => ({ path, ...readEvaluation(path) }));
  const [first] = parts;
  if (!first) throw new TroupeError('usage', '--merge needs the reports to join, as in "--merge shard-*.json".');

  const holders = new Map<string, string>();
  for (const { path, plan, trials } of parts) {
    if (describe(plan) !== describe(first.plan)) {
      const advice = 'Give every shard the same scenarios, --model and --runs.';
      throw new TroupeError('bad-report', `${first.path} and ${path} are of different evaluations. ${advice}`);
    }
    for (const trial of trials) {
      const which = `run ${trial.run} of ${trial.path} on ${trial.model}`;
      const other = holders.get(which);
      if (other) throw new TroupeError('bad-report', `${other} and ${path} both hold ${which}. Give each shard once.`);
      holders.set(which, path);
    }
  }
  return {
    version: VERSION,
    plan: first.plan,
    stopped: parts.find(({ stopped }) => stopped)?.stopped,
    costUsd: sumOf(parts.map(({ costUsd }) => costUsd)),
    trials: parts.flatMap(({ trials }) => trials),
  };
}

function describe({ runs, pairings }: Evaluation['plan']): string {
  return JSON.stringify([runs, pairings.map(({ path, model }) => [path, model])]);
}
