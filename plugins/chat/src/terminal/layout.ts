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

/** Keeps both ends, since a path is told from its like by its first folders and by the end of its name. */
export function cutMiddle(text: string, width: number): string {
  if (visibleWidth(text) <= width) return text;
  const parts = [...graphemes.segment(text)].map(({ segment }) => segment);
  const head = truncateToWidth(text, Math.floor(width / 3), '').replaceAll('\x1b[0m', '');
  let tail = '';
  while (visibleWidth(head + parts.at(-1) + tail) < width && parts.length > 0) tail = parts.pop() + tail;
  return `${head}…${tail}`;
}

/** Like `chop`, but it breaks between words where it can. */
export function chopAtWords(line: string, width: number): string[] {
  const rows: string[] = [];
  for (const word of line.replaceAll('\t', '    ').match(/\s*\S[\p{L}\p{N}_]*|\s+/gu) ?? ['']) {
    const last = rows.at(-1);
    if (last !== undefined && visibleWidth(last + word) <= width) rows[rows.length - 1] += word;
    else if (visibleWidth(word) <= width) rows.push(word);
    else rows.push(...chop((rows.pop() ?? '') + word, width));
  }
  return rows;
}
