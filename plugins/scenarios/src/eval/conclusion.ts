import { formatCost, oneLine, plural } from '@troupejs/kit/text';
import type { Report } from './summary.ts';

/** The exit code, and the sentences that account for it. */
export function conclusionOf(report: Report): { readonly code: number; readonly text: string } {
  const { plan, shard, stopped, complete, results, trials, costUsd } = report;
  const dropped = results.filter((result) => result.dropped).map(({ scenario, model }) => `${scenario} on ${model}`);
  const isBroken = trials.length > 0 && trials.every(({ passed, status }) => !passed && status === 'failed');
  const problems = [
    { code: 130, holds: stopped === 'interrupted', text: 'It was interrupted.' },
    { code: 1, holds: dropped.length > 0, text: `Dropped against the baseline: ${oneLine(dropped.join(', '), 1000)}.` },
    { code: 1, holds: isBroken, text: 'Every run ended in an error, so nothing was measured.' },
    { code: 4, holds: stopped === 'cost', text: 'The cost limit ran out. Raise it with --max-cost.' },
    { code: 1, holds: !complete && !shard && !stopped, text: 'Runs are missing. Give the report of every shard.' },
  ].filter(({ holds }) => holds);

  const passed = trials.filter((trial) => trial.passed).length;
  const done = `${complete ? '' : `${trials.length} of `}${plural(plan.runs * plan.pairings.length, 'run')}`;
  const tally = `${shard ? `Shard ${shard}: ` : ''}${done}, ${passed} passed, ${formatCost(costUsd)}.`;
  return { code: problems[0]?.code ?? 0, text: [tally, ...problems.map(({ text }) => text)].join(' ') };
}
