import { randomUUID } from 'node:crypto';
import type { StandardTools } from '@troupejs/kit/contracts';
import type { Draft } from '@troupejs/kit/edits';
import { setInJson } from '@troupejs/kit/jsonc';
import { bytesOf, decoded, editableText, encoded } from './byte-text.ts';
import { asLines, cellsOf, idOf, isNotebookPath, withSource, type Cell } from './notebook.ts';

type Input = StandardTools['notebook_edit'];

const NOT_RUN = { execution_count: null, outputs: [] };

export async function editNotebook(draft: Draft, input: Input): Promise<void> {
  const { path } = input;
  if (!isNotebookPath(path)) throw new Error(`${path} is not a notebook: its name does not end in ".ipynb".`);
  const text = editableText(path, await draft.read(path));
  const json = decoded(text.body);
  const cells = cellsOf(json);
  if (!cells) throw new Error(`${path} is not a notebook that can be opened. Mend it as text.`);
  await draft.update(path, bytesOf(text, encoded(changed(json, cells, input))));
}

function changed(json: string, cells: readonly Cell[], input: Input): string {
  const { action = 'replace', source, cell_type: type } = input;
  if (action === 'delete') return setInJson(json, ['cells', indexOf(cells, input)], undefined);
  if (source === undefined) throw new Error('Give the new source of the cell.');
  if (action === 'insert') {
    if (!type) throw new Error('Give the type of the new cell.');
    // A cell must have an id from version 4.5 of the format on, and must not before.
    const { nbformat_minor: minor = 0 } = JSON.parse(json) as { nbformat_minor?: number };
    const id = minor >= 5 ? randomUUID().slice(0, 8) : undefined;
    const cell = { cell_type: type, id, metadata: {}, ...(type === 'code' && NOT_RUN), source: asLines(source) };
    return setInJson(json, ['cells', input.cell === undefined ? 0 : indexOf(cells, input) + 1], cell, { insert: true });
  }

  const index = indexOf(cells, input);
  const cell_type = type ?? cells[index]?.cell_type;
  // What the old code printed would pass for the new code's output.
  const outcome =
    cell_type === 'code' ? { ...NOT_RUN, attachments: undefined } : { execution_count: undefined, outputs: undefined };
  return Object.entries({ cell_type, ...outcome }).reduce(
    (text, [key, value]) => setInJson(text, ['cells', index, key], value),
    withSource(json, index, source),
  );
}

function indexOf(cells: readonly Cell[], { path, cell: wanted }: Input): number {
  const byId = cells.findIndex((cell, index) => idOf(cell, index) === wanted);
  const index = byId >= 0 ? byId : cells.findIndex((_, each) => `cell-${each}` === wanted);
  if (index >= 0) return index;
  throw new Error(
    `${wanted === undefined ? 'No cell was named' : `${path} has no cell "${wanted}"`}. Read the notebook for the ids of its cells.`,
  );
}
