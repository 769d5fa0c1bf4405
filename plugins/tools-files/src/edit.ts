import type { Run } from '@troupejs/core';
import type { Replacement, StandardTools } from '@troupejs/kit/contracts';
import type { Draft } from '@troupejs/kit/edits';
import { bytesOf, decoded, editableText, encoded, positionsOf, type ByteText } from './byte-text.ts';
import { NotFound, withHint } from './nearest.ts';
import { cellsOf, isNotebookPath, sourceOf, withSource } from './notebook.ts';

export async function edit(draft: Draft, input: StandardTools['edit'], run: Run): Promise<void> {
  const { path } = input;
  const replacements = 'edits' in input ? input.edits : [input];
  for (const [index, replacement] of replacements.entries()) {
    const text = editableText(path, await draft.read(path));
    const place = replacements.length > 1 ? `${path} (change ${index + 1}; none was made)` : path;
    const change = (): string =>
      (isNotebookPath(path) && text.encoding !== 'unknown' && replaceInCells(text, replacement, place)) ||
      replace(text, replacement, place);
    await draft.update(path, bytesOf(text, await withHint(run, path, change)));
  }
}

/** A notebook is shown as its cells, so that is the text which an agent copies. `undefined` when no cell holds it. */
function replaceInCells({ body }: ByteText, replacement: Replacement, place: string): string | undefined {
  let json = decoded(body);
  const sources = [...(cellsOf(json) ?? []).map(sourceOf).entries()];
  const holding = sources.filter(([, source]) => withLf(source).includes(withLf(replacement.old_string)));
  if (holding.length === 0 || replacement.old_string === '') return undefined;
  if (holding.length > 1 && !replacement.replace_all) {
    throw new Error(
      `The text to find occurs in ${holding.length} cells of ${place}. Take in more of the lines around it.`,
    );
  }
  for (const [index, source] of holding) {
    json = withSource(json, index, decoded(replace({ body: encoded(source), eol: '\n' }, replacement, place)));
  }
  return encoded(json);
}

/** Matches whatever the line ends are, and rewrites only the part of each match that differs. */
function replace({ body, eol }: Pick<ByteText, 'body' | 'eol'>, replacement: Replacement, place: string): string {
  const [old, fresh] = [withLf(encoded(replacement.old_string)), withLf(encoded(replacement.new_string))];
  if (old === fresh) throw new Error(`The old and the new text are the same for ${place}.`);
  if (body === '' && old === '') return fresh;
  const starts = findMatches(withLf(body), old, replacement.replace_all ?? false, place);

  const { head, tail } = commonEnds(old, fresh);
  const inserted = fresh.slice(head, fresh.length - tail).replaceAll('\n', eol);
  const inBody = offsetMapper(body);
  let [result, copied] = ['', 0];
  for (const start of starts) {
    result += body.slice(copied, inBody(start + head)) + inserted;
    copied = inBody(start + old.length - tail);
  }
  return result + body.slice(copied);
}

function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

function findMatches(text: string, old: string, all: boolean, place: string): number[] {
  if (old === '') throw new Error(`The text to find is empty. Give the text in ${place} that should change.`);
  const starts = positionsOf(old, text);
  const [first] = starts;
  if (first === undefined) {
    const squeezed = (each: string): string => each.replace(/[ \t\n]+/g, '');
    const hint = squeezed(text).includes(squeezed(old))
      ? `It is there with different white space${/^\t/m.test(text) ? ', and the file has tabs' : ''}. Copy it exactly.`
      : 'Read the file, and copy the text exactly.';
    throw new NotFound(`The text to find is not in ${place}. ${hint}`, old, text);
  }
  if (all || !text.includes(old, first + 1)) return starts;
  const times = Math.max(starts.length, 2);
  throw new Error(`The text to find occurs ${times} times in ${place}. Take in more of the lines around it.`);
}

function commonEnds(a: string, b: string): { head: number; tail: number } {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

/** Turns rising offsets in `withLf(body)` into offsets in `body`. */
function offsetMapper(body: string): (offset: number) => number {
  const returns = positionsOf('\r\n', body);
  let passed = 0;
  return (offset) => {
    while ((returns[passed] ?? Infinity) < offset + passed) passed++;
    return offset + passed;
  };
}
