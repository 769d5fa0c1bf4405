import { oneLine, plural, type Paint } from '@troupejs/kit/text';
import type { Check } from './checks.ts';
import type { Item } from './ledger.ts';

const COLOURS = { honoured: 'green', waiting: 'yellow', ignored: 'dim' } as const;
const STATUS_WIDTH = 10;

export function render(items: readonly Item[], checks: readonly Check[], paint: Paint): string {
  const formats = [...new Set(items.map(({ format }) => format))];
  const groups = formats.map((format) => [
    paint('bold', `# ${oneLine(format)}`),
    ...items
      .filter((item) => item.format === format)
      .flatMap((item, index, all) => linesOf(item, all[index + 1], paint)),
  ]);
  const run = checks.map(({ name, ok, text }) => {
    const lines = text.split('\n').map((line) => oneLine(line, Infinity));
    const shown = lines.join(`\n${' '.repeat(STATUS_WIDTH)}`);
    return `${oneLine(name).padEnd(STATUS_WIDTH)}${ok ? shown : paint('yellow', shown)}`;
  });
  const parts = [...groups, [paint('bold', '# A run would use'), ...run], [summaryOf(items)]];
  return parts.map((lines) => lines.join('\n')).join('\n\n');
}

/** Items in a row that have one reason give it once, after the last. */
function linesOf(
  { path, key, kind, status, reason, mayRestrict }: Item,
  next: Item | undefined,
  paint: Paint,
): string[] {
  const colour = mayRestrict ? 'red' : COLOURS[status];
  const name = oneLine(key === undefined ? path : `${path}: ${key}`, Infinity);
  const line = `${paint(colour, status.padEnd(STATUS_WIDTH))}${name} ${paint('dim', `(${oneLine(kind)})`)}`;
  if (reason === undefined || reason === next?.reason) return [line];
  return [line, `${' '.repeat(STATUS_WIDTH)}${paint(colour, oneLine(reason, Infinity))}`];
}

function summaryOf(items: readonly Item[]): string {
  if (items.length === 0) return 'There is no set-up in this project or in your home folder.';
  const counts = Object.keys(COLOURS).map(
    (status) => `${items.filter((item) => item.status === status).length} ${status}`,
  );
  const lost = items.filter(({ mayRestrict }) => mayRestrict).length;
  return `${counts.join(', ')}.${lost > 0 ? ` ${plural(lost, 'ignored item')} may have been a restriction.` : ''}`;
}
