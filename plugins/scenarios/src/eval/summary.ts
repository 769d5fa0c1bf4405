import { sumOf } from '../play.ts';
import { isOf, type Evaluation, type Pairing } from './record.ts';

/** How one scenario did on one model. Whatever needs a finished run is `null` without one. */
export interface Summary extends Pairing {
  readonly runs: number;
  readonly passed: number;
  readonly passRate: number | null;
  /** Wilson's, at 95%. */
  readonly interval: readonly [number, number];
  readonly meanCostUsd: number | null;
  readonly meanTurns: number | null;
  readonly meanSeconds: number | null;
}

export interface Result extends Summary {
  readonly baseline?: Summary;
  /** Its pass rate is under the baseline's interval, and would be even if all its missing runs passed. */
  readonly dropped?: boolean;
}

export interface Report extends Evaluation {
  readonly complete: boolean;
  readonly results: readonly Result[];
}

const Z_95 = 1.96;

export function reportOn(evaluation: Evaluation, baseline: readonly Summary[]): Report {
  const { trials, ...head } = evaluation;
  const { runs: planned, pairings } = head.plan;
  const results = summarise(evaluation).map((summary): Result => {
    const earlier = counterpartOf(summary, baseline);
    const atBest = (planned - summary.runs + summary.passed) / planned;
    return earlier ? { ...summary, baseline: earlier, dropped: atBest < earlier.interval[0] } : summary;
  });
  return {
    ...head,
    complete: results.every(({ runs }) => runs >= planned),
    results,
    trials: pairings.flatMap((pairing) => trials.filter(isOf(pairing)).sort((a, b) => a.run - b.run)),
  };
}

export function summarise({ plan, trials }: Evaluation): Summary[] {
  return plan.pairings.map((pairing) => {
    const own = trials.filter(isOf(pairing));
    const passed = own.filter((trial) => trial.passed).length;
    const mean = (total: number | null, digits: number): number | null =>
      total === null || own.length === 0 ? null : Number((total / own.length).toFixed(digits));
    return {
      ...pairing,
      runs: own.length,
      passed,
      passRate: mean(passed, 4),
      interval: wilsonInterval(passed, own.length),
      meanCostUsd: mean(sumOf(own.map(({ costUsd }) => costUsd)), 8),
      meanTurns: mean(sumOf(own.map(({ turns }) => turns)), 2),
      meanSeconds: mean(sumOf(own.map(({ seconds }) => seconds)), 3),
    };
  });
}

/** The same scenario on the same model or, to judge a change of model, on the one that did best. */
export function counterpartOf({ scenario, path, model }: Pairing, baseline: readonly Summary[]): Summary | undefined {
  const known = baseline.filter(({ runs }) => runs > 0);
  const atPath = known.filter((each) => each.path === path);
  const same = atPath.length > 0 ? atPath : known.filter((each) => each.scenario === scenario);
  return same.find((each) => each.model === model) ?? same.toSorted((a, b) => b.interval[0] - a.interval[0])[0];
}

/** Unlike the usual interval, it stays honest with few runs, and when all of them pass. */
function wilsonInterval(passed: number, runs: number): [number, number] {
  if (runs === 0) return [0, 1];
  const centre = passed + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((passed * (runs - passed)) / runs + Z_95 ** 2 / 4);
  const bound = (count: number): number => Math.abs(Number((count / (runs + Z_95 ** 2)).toFixed(4)));
  return [bound(centre - spread), bound(centre + spread)];
}
