const [CELL, ROW, MARGIN] = [8.4, 19, 18];
/** Each starts with the background, ends with the foreground, and has the terminal's colours between them. */
export const PALETTES = {
  dark: ['#16181d', '#f07178', '#8fd17f', '#e6c06e', '#6cb0f5', '#c996ea', '#62c9d4', '#d8dbe2'],
  light: ['#ffffff', '#c91b00', '#1a7f37', '#9a6700', '#0550ae', '#8250df', '#0e7c86', '#1f2328'],
};
const FONTS = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** @typedef {import('@xterm/headless').IBufferCell} Cell */

/**
 * Draws what a terminal emulator holds, from the row `first` on.
 * @param {import('@xterm/headless').Terminal} terminal
 */
export function toSvg(terminal, first = 0, palette = PALETTES.dark) {
  const buffer = terminal.buffer.active;
  const lines = Array.from({ length: buffer.length - first }, (_, row) => buffer.getLine(first + row));
  const used = lines.slice(0, lines.findLastIndex((line) => line?.translateToString().trim()) + 1);
  const shapes = used.flatMap((line, row) => {
    const cells = Array.from({ length: terminal.cols }, (_, column) => line?.getCell(column) ?? buffer.getNullCell());
    return drawRow(cells, MARGIN + row * ROW, palette);
  });
  const [width, height] = [Math.ceil(terminal.cols * CELL) + 2 * MARGIN, used.length * ROW + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="14">`,
    `<rect width="100%" height="100%" rx="8" fill="${palette[0]}"/>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}

/**
 * Each word is placed by itself, so that columns line up in whatever font the reader has.
 * @param {Cell[]} cells
 * @param {number} top
 * @param {string[]} palette
 */
function drawRow(cells, top, palette) {
  const shapes = [];
  for (let start = 0, end = 1; start < cells.length; start = end++) {
    const cell = /** @type {Cell} */ (cells[start]);
    const [x, style, kind] = [(MARGIN + start * CELL).toFixed(1), styleOf(cell, palette), kindOf(cell)];
    const continues = (/** @type {Cell | undefined} */ next) =>
      next && next.isInverse() === cell.isInverse() && kindOf(next) === kind && styleOf(next, palette) === style;
    while (kind !== 'symbol' && continues(cells[end])) end++;
    const width = ((end - start) * CELL).toFixed(1);
    const text = cells.slice(start, end).reduce((word, each) => word + each.getChars(), '');
    const escaped = text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    const fitted = kind === 'word' && end - start > 1 ? ` textLength="${width}"` : '';
    if (cell.isInverse()) shapes.push(`<rect x="${x}" y="${top}" width="${width}" height="${ROW - 1}" ${style}/>`);
    const ink = cell.isInverse() ? `fill="${palette[0]}"` : style;
    if (kind === 'rule') shapes.push(`<rect x="${x}" y="${top + 9}" width="${width}" height="1" ${style}/>`);
    else if (kind !== 'blank') shapes.push(`<text x="${x}" y="${top + 14}"${fitted} ${ink}>${escaped}</text>`);
  }
  return shapes;
}

/** @param {Cell} cell */
function kindOf(cell) {
  const text = cell.getChars();
  if (text === '─') return 'rule';
  return text.trim() === '' ? 'blank' : /^[!-~]$/.test(text) ? 'word' : 'symbol';
}

/** @param {Cell} cell @param {string[]} palette */
function styleOf(cell, palette) {
  const color = cell.getFgColor();
  const fill = cell.isFgRGB() ? `#${color.toString(16).padStart(6, '0')}` : (palette[color] ?? palette[7]);
  const extras = [
    cell.isBold() && 'font-weight="bold"',
    cell.isItalic() && 'font-style="italic"',
    cell.isDim() && 'opacity=".58"',
  ];
  return [`fill="${fill}"`, ...extras].filter(Boolean).join(' ');
}
