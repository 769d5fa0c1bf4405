import type { Cells } from './measure.ts';

/** Medians in Markdown, with the range of the first column. */
export function table(title: string, cells: Cells): string {
  const columns = Object.keys(Object.values(cells).flatMap(({ samples }) => samples)[0] ?? { result: '' });
  const rows = Object.entries(cells).map(([name, { samples, failures, isUnsupported }]) => {
    if (isUnsupported) return [name, '', 'n/a'];
    if (failures.length > 0) return [name, `${samples.length}/${samples.length + failures.length}`, 'failed'];
    const figures = columns.map((column, index) =>
      summarize(
        samples.flatMap((each) => each[column] ?? []),
        index === 0,
      ),
    );
    return [name, String(samples.length), ...figures];
  });
  const head = ['client', 'runs', ...columns];
  const widths = head.map((_, index) => Math.max(...[head, ...rows].map((row) => row[index]?.length ?? 0)));
  const line = (row: readonly string[]): string =>
    `| ${widths.map((width, index) => (row[index] ?? '').padEnd(width)).join(' | ')} |`;
  return [`### ${title}\n`, ...[head, widths.map((width) => '-'.repeat(width)), ...rows].map(line), ''].join('\n');
}

function summarize(values: readonly (number | string)[], withRange: boolean): string {
  if (typeof values[0] !== 'number') return [...new Set(values)].join(' / ');
  const sorted = values.map(Number).sort((a, b) => a - b);
  const at = (index: number): number => sorted.at(index) ?? NaN;
  const median = format((at((sorted.length - 1) >> 1) + at(sorted.length >> 1)) / 2);
  return withRange && sorted.length > 1 ? `${median} (${format(at(0))}–${format(at(-1))})` : median;
}

function format(value: number): string {
  return value.toFixed(Number.isInteger(value) || value >= 100 ? 0 : value >= 10 ? 1 : 2);
}
