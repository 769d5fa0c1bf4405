import { junitSuite, XML_DECLARATION, type TestCase } from '../junit.ts';
import { scoreOf } from './as-table.ts';
import { isOf } from './record.ts';
import type { Report, Result } from './summary.ts';

/** A suite for each scenario on each model, with a case for each run and one for the baseline. */
export function asJUnit(report: Report): string {
  const suites = report.results.flatMap((result) =>
    junitSuite(
      `${result.scenario} on ${result.model}`,
      [...runsOf(result, report), ...comparisonOf(result)],
      figuresOf(result),
    ),
  );
  const body = suites.map((line) => `  ${line}`);
  return [XML_DECLARATION, '<testsuites name="troupe agent eval">', ...body, '</testsuites>'].join('\n');
}

function runsOf(result: Result, { plan, shard, trials }: Report): TestCase[] {
  const byRun = new Map(trials.filter(isOf(result)).map((trial) => [trial.run, trial]));
  return Array.from({ length: plan.runs }, (_, index) => index + 1).flatMap((run): TestCase[] => {
    const [name, trial] = [`${result.scenario} on ${result.model}, run ${run}`, byRun.get(run)];
    if (trial) return [{ name, path: result.path, seconds: trial.seconds, difference: trial.difference }];
    return shard ? [] : [{ name, path: result.path, seconds: 0, skipped: 'It did not finish.' }];
  });
}

function comparisonOf(result: Result): TestCase[] {
  const { scenario, model, path, baseline, dropped } = result;
  if (!baseline) return [];
  const difference = dropped ? `The pass rate dropped from ${scoreOf(baseline)} to ${scoreOf(result)}.` : undefined;
  return [{ name: `${scenario} on ${model}, against the baseline`, path, seconds: 0, difference }];
}

function figuresOf({ passRate, interval, meanCostUsd, meanTurns, meanSeconds }: Result): Record<string, number> {
  const [intervalLow, intervalHigh] = interval;
  const figures = Object.entries({ passRate, intervalLow, intervalHigh, meanCostUsd, meanTurns, meanSeconds });
  return Object.fromEntries(figures.flatMap(([name, value]) => (value === null ? [] : [[name, value]])));
}
