import { formatCost, oneLine, plural, type Paint } from '@troupejs/kit/text';
import { isOf } from './record.ts';
import type { Report, Result, Summary } from './summary.ts';

const MOST_CAUSES = 3;
const HEADINGS = ['Scenario', 'Model', 'Passed', '95% interval', 'Cost a run', 'Turns', 'Time'];

export function asTable(report: Report, paint: Paint): string {
  const { results } = report;
  const isCompared = results.some(({ baseline }) => baseline);
  const rows = [isCompared ? [...HEADINGS, 'Baseline'] : HEADINGS, ...results.map(cellsOf)];
  const widthOf = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
  const [heading = '', ...lines] = rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
  return [
    paint('bold', heading),
    ...lines.map((line, index) => (results[index]?.dropped ? paint('red', line) : line)),
    ...results.flatMap((result) => causesOf(result, report)),
  ].join('\n');
}

function cellsOf(result: Result): string[] {
  const { scenario, model, runs, interval, meanCostUsd, meanTurns, meanSeconds, baseline, dropped } = result;
  const names = [oneLine(scenario, 50), oneLine(model, 60)];
  if (runs === 0) return [...names, 'not run'];
  const means = [formatCost(meanCostUsd), `${meanTurns?.toFixed(1)}`, `${meanSeconds?.toFixed(1)} s`];
  const otherModel = baseline?.model === model ? '' : ` on ${oneLine(baseline?.model ?? '', 60)}`;
  const earlier = baseline ? [`${dropped ? 'dropped from ' : ''}${scoreOf(baseline)}${otherModel}`] : [];
  return [...names, scoreOf(result), interval.map(percent).join(' to '), ...means, ...earlier];
}

export function scoreOf({ passed, runs }: Summary): string {
  return `${passed}/${runs} (${percent(passed / runs)})`;
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** Why its runs failed, the commonest cause first. */
function causesOf(result: Result, { trials }: Report): string[] {
  const counts = new Map<string, number>();
  for (const { difference = '' } of trials.filter(isOf(result)).filter(({ passed }) => !passed)) {
    const cause = oneLine(difference, 300);
    counts.set(cause, (counts.get(cause) ?? 0) + 1);
  }
  if (counts.size === 0) return [];
  const causes = [...counts].sort(([, a], [, b]) => b - a).map(([cause, count]) => `  ${count} × ${cause}`);
  const rest = counts.size > MOST_CAUSES ? [`  and ${plural(counts.size - MOST_CAUSES, 'other cause')}`] : [];
  return ['', oneLine(`${result.scenario} on ${result.model}:`, 200), ...causes.slice(0, MOST_CAUSES), ...rest];
}
