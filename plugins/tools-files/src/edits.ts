import type { Edits } from '@troupejs/kit/contracts';

export const loadEdits = (): Promise<typeof import('@troupejs/kit/edits')> => import('@troupejs/kit/edits');

/** The kit's service, loaded at the first change. */
export function lazyEdits(): Edits {
  let loaded: Promise<Edits> | undefined;
  const service = (): Promise<Edits> => (loaded ??= loadEdits().then(({ createEdits }) => createEdits()));
  return {
    preview: async (run, plan) => (await service()).preview(run, plan),
    commit: async (context, plan) => (await service()).commit(context, plan),
  };
}
