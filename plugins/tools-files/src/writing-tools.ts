import type { Tool } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import type { Draft } from '@troupejs/kit/edits';
import { deletes, objectSchema, writes } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';

const path = { type: 'string' };

/** One plan serves as both the preview and the change, so the user approves what will be written. */
function planned<Input>(
  plan: (draft: Draft, input: Input) => Promise<void>,
): Pick<Tool<Input>, 'can' | 'preview' | 'run'> {
  const edits = (): Promise<typeof import('@troupejs/kit/edits')> => import('@troupejs/kit/edits');
  return {
    can: ['write'],
    preview: async (input, run) => (await edits()).previewEdits(run, (draft) => plan(draft, input)),
    run: async (input, context) => (await edits()).commitEdits(context, (draft) => plan(draft, input)),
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
  ...planned(async (draft, input) => (await import('./edit.ts')).edit(draft, input)),
};

const patch: Tool<StandardTools['patch']> = {
  name: 'patch',
  description: descriptions.patch,
  parameters: objectSchema({ patch: { type: 'string' } }),
  touches: async (input, run) => (await import('./patch.ts')).effectsOfPatch(input, run),
  ...planned(async (draft, input) => (await import('./patch.ts')).patch(draft, input)),
};

const remove: Tool<StandardTools['delete']> = {
  name: 'delete',
  description: descriptions.delete,
  parameters: objectSchema({ path }),
  touches: async (input, run) => [await deletes(run, input.path)],
  ...planned((draft, input) => draft.remove(input.path)),
};

export const writingTools: readonly Tool[] = [write, edit, patch, remove];
