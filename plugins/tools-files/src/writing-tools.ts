import type { Run, Tool } from '@troupejs/core';
import { editsSlot, type StandardTools } from '@troupejs/kit/contracts';
import type { Draft } from '@troupejs/kit/edits';
import { deletes, objectSchema, writes } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';

const path = { type: 'string' };

/** One plan serves as both the preview and the change, so the user approves what will be written. */
function planned<Input>(
  plan: (draft: Draft, input: Input, run: Run) => Promise<void>,
): Pick<Tool<Input>, 'can' | 'preview' | 'run'> {
  return {
    can: ['write'],
    preview: (input, run) => run.services.get(editsSlot).preview(run, (draft) => plan(draft, input, run)),
    run: (input, context) =>
      context.run.services.get(editsSlot).commit(context, (draft) => plan(draft, input, context.run)),
  };
}

const write: Tool<StandardTools['write']> = {
  name: 'write',
  description: descriptions.write,
  parameters: objectSchema({ path, content: { type: 'string' } }),
  touches: async (input, run) => [await writes(run, input.path)],
  ...planned(async (draft, input) => (await import('./write.ts')).write(draft, input)),
};

const edit: Tool<StandardTools['edit']> = {
  name: 'edit',
  description: descriptions.edit,
  parameters: objectSchema(
    {
      path,
      old_string: { type: 'string', description: 'The text to find.' },
      new_string: { type: 'string', description: 'What takes its place.' },
    },
    { replace_all: { type: 'boolean', description: 'Change every occurrence.' } },
  ),
  touches: async (input, run) => [await writes(run, input.path)],
  ...planned(async (draft, input, run) => (await import('./edit.ts')).edit(draft, input, run)),
};

const notebookEdit: Tool<StandardTools['notebook_edit']> = {
  name: 'notebook_edit',
  // People wrote tools of this name before Troupe had one.
  givesWay: true,
  description: descriptions.notebook_edit,
  parameters: objectSchema(
    { path },
    {
      cell: { type: 'string', description: 'Its id. A new one goes after it.' },
      source: { type: 'string' },
      cell_type: { type: 'string', enum: ['code', 'markdown'] },
      action: { type: 'string', enum: ['replace', 'insert', 'delete'] },
    },
  ),
  touches: async (input, run) => [await writes(run, input.path)],
  ...planned(async (draft, input) => (await import('./notebook-edit.ts')).editNotebook(draft, input)),
};

const patch: Tool<StandardTools['patch']> = {
  name: 'patch',
  description: descriptions.patch,
  parameters: objectSchema({ patch: { type: 'string' } }),
  touches: async (input, run) => (await import('./patch.ts')).effectsOfPatch(input, run),
  ...planned(async (draft, input, run) => (await import('./patch.ts')).patch(draft, input, run)),
};

const remove: Tool<StandardTools['delete']> = {
  name: 'delete',
  description: descriptions.delete,
  parameters: objectSchema({ path }),
  touches: async (input, run) => [await deletes(run, input.path)],
  ...planned((draft, input) => draft.remove(input.path)),
};

export const writingTools: readonly Tool[] = [write, edit, notebookEdit, patch, remove];
