const [CELL, ROW, MARGIN] = [8.4, 19, 18];
const [BACKGROUND, FOREGROUND] = ['#16181d', '#d8dbe2'];
const PALETTE = ['#16181d', '#f07178', '#8fd17f', '#e6c06e', '#6cb0f5', '#c996ea', '#62c9d4', '#d8dbe2'];
const FONTS = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** @typedef {import('@xterm/headless').IBufferCell} Cell */

/**
 * Draws what a terminal emulator holds, from the row `first` on.
 * @param {import('@xterm/headless').Terminal} terminal
 */
export function toSvg(terminal, first = 0) {
  const buffer = terminal.buffer.active;
  const lines = Array.from({ length: buffer.length - first }, (_, row) => buffer.getLine(first + row));
  const used = lines.slice(0, lines.findLastIndex((line) => line?.translateToString().trim()) + 1);
  const shapes = used.flatMap((line, row) => {
    const cells = Array.from({ length: terminal.cols }, (_, column) => line?.getCell(column) ?? buffer.getNullCell());
    return drawRow(cells, MARGIN + row * ROW);
  });
  const [width, height] = [Math.ceil(terminal.cols * CELL) + 2 * MARGIN, used.length * ROW + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="14">`,
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}

/**
 * Each word is placed by itself, so that columns line up in whatever font the reader has.
 * @param {Cell[]} cells
 * @param {number} top
 */
function drawRow(cells, top) {
  const shapes = [];
  for (let start = 0, end = 1; start < cells.length; start = end++) {
    const cell = /** @type {Cell} */ (cells[start]);
    const [x, style, kind] = [(MARGIN + start * CELL).toFixed(1), styleOf(cell), kindOf(cell)];
    const continues = (/** @type {Cell | undefined} */ next) =>
      next && kindOf(next) === kind && styleOf(next) === style;
    while (kind !== 'symbol' && continues(cells[end])) end++;
    const width = ((end - start) * CELL).toFixed(1);
    const text = cells.slice(start, end).reduce((word, each) => word + each.getChars(), '');
    const escaped = text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    const fitted = kind === 'word' && end - start > 1 ? ` textLength="${width}"` : '';
    if (kind === 'cursor') shapes.push(`<rect x="${x}" y="${top}" width="${width}" height="${ROW - 1}" ${style}/>`);
    else if (kind === 'rule') shapes.push(`<rect x="${x}" y="${top + 9}" width="${width}" height="1" ${style}/>`);
    else if (kind !== 'blank') shapes.push(`<text x="${x}" y="${top + 14}"${fitted} ${style}>${escaped}</text>`);
  }
  return shapes;
}

/** @param {Cell} cell */
function kindOf(cell) {
  const text = cell.getChars();
  if (cell.isInverse()) return 'cursor';
  if (text === '─') return 'rule';
  return text.trim() === '' ? 'blank' : /^[!-~]$/.test(text) ? 'word' : 'symbol';
}

/** @param {Cell} cell */
function styleOf(cell) {
  const color = cell.getFgColor();
  const fill = cell.isFgRGB() ? `#${color.toString(16).padStart(6, '0')}` : (PALETTE[color] ?? FOREGROUND);
  const extras = [
    cell.isBold() && 'font-weight="bold"',
    cell.isItalic() && 'font-style="italic"',
    cell.isDim() && 'opacity=".58"',
  ];
  return [`fill="${fill}"`, ...extras].filter(Boolean).join(' ');
}
