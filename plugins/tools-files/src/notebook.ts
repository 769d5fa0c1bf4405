import { setInJson } from '@troupejs/kit/jsonc';
import { plainText } from '@troupejs/kit/text';

const LONGEST_OUTPUT = 2000;

/** The format allows one string wherever it has a list of lines. */
type Lines = string | readonly string[];

interface Output {
  readonly text?: Lines;
  readonly data?: Readonly<Record<string, Lines>>;
  readonly ename?: string;
  readonly evalue?: string;
}

export interface Cell {
  readonly id?: string;
  readonly cell_type: string;
  readonly source?: Lines;
  readonly outputs?: readonly (Output | null)[];
}

export function isNotebookPath(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** `undefined` for a file that is no notebook of the current format, and so can only be treated as text. */
export function cellsOf(json: string): readonly Cell[] | undefined {
  try {
    const { cells } = JSON.parse(json) as { cells: Cell[] };
    return cells.every((cell) => typeof cell.cell_type === 'string' && Array.isArray(cell.outputs ?? []))
      ? cells
      : undefined;
  } catch {
    return undefined;
  }
}

export function idOf({ id }: Cell, index: number): string {
  return id ?? `cell-${index}`;
}

export function sourceOf({ source }: Cell): string {
  return joined(source);
}

/** Only that cell's source is rewritten, so that the rest of the file keeps its very spelling. */
export function withSource(json: string, index: number, source: string): string {
  return setInJson(json, ['cells', index, 'source'], asLines(source));
}

export function asLines(source: string): string[] {
  return source.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function renderCells(cells: readonly Cell[]): string {
  const blocks = cells.flatMap((cell, index) => [
    `[Cell "${idOf(cell, index)}", ${cell.cell_type}]`,
    sourceOf(cell),
    ...(cell.outputs ?? []).map((output) => renderOutput(output ?? {})),
  ]);
  return blocks.join('\n') || '[The notebook has no cells.]';
}

function renderOutput({ text, data, ename, evalue }: Output): string {
  const kinds = Object.keys(data ?? {}).filter((kind) => kind !== 'text/plain');
  const words = plainText(ename ? `${ename}: ${evalue}` : joined(text ?? data?.['text/plain'])).trimEnd();
  const shown =
    words.length > LONGEST_OUTPUT
      ? `${words.slice(0, LONGEST_OUTPUT).toWellFormed()}\n[The rest of this output is cut.]`
      : words;
  return [`[Output${kinds.length > 0 ? `, whose ${kinds.join(' and ')} is not shown` : ''}]`, shown]
    .filter(Boolean)
    .join('\n');
}

function joined(lines: Lines = ''): string {
  return [lines].flat().join('');
}
