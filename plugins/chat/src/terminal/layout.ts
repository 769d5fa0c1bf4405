import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from '@earendil-works/pi-tui';

const SPINNER = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
export const SPIN_MS = 100;

export function spinner(): string {
  return SPINNER[Math.floor(Date.now() / SPIN_MS) % SPINNER.length] ?? '';
}

export function fit(line: string, width: number): string {
  return visibleWidth(line) > width ? truncateToWidth(line, Math.max(1, width), '…') : line;
}

export function pad(text: string, width: number): string {
  const fitted = fit(text, width);
  return fitted + ' '.repeat(Math.max(0, width - visibleWidth(fitted)));
}

/** Puts `mark` before the first line, and lines the rest up behind it. */
export function hang(mark: string, lines: readonly string[]): string[] {
  const indent = ' '.repeat(visibleWidth(mark));
  return lines.map((line, row) => (row === 0 ? mark : indent) + line);
}

export function wrap(mark: string, text: string, width: number): string[] {
  return hang(mark, wrapTextWithAnsi(text.replaceAll('\t', '    '), Math.max(2, width - visibleWidth(mark))));
}

const graphemes = new Intl.Segmenter();

/** Breaks one unstyled line at the edge. Unlike `wrap`, it drops no space, which matters in code. */
export function chop(line: string, width: number): string[] {
  const text = line.replaceAll('\t', '    ');
  const room = Math.max(2, width);
  if (/^[ -~]*$/.test(text)) return text.match(new RegExp(`.{1,${room}}`, 'g')) ?? [''];
  const rows = [''];
  let used = 0;
  for (const { segment } of graphemes.segment(text)) {
    const cells = visibleWidth(segment);
    if (used + cells > room) {
      rows.push('');
      used = 0;
    }
    rows[rows.length - 1] += segment;
    used += cells;
  }
  return rows;
}

/** One line with `right` at its end. `left` gives way. */
export function spread(left: string, right: string, width: number): string {
  return `${pad(left, Math.max(1, width - visibleWidth(right) - 2))}  ${right}`;
}

export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export function dotted(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
