import { join } from 'node:path';
import { TroupeError, type Environment, type FileChange } from '@troupejs/core';
import type { AgentWriter } from '@troupejs/kit/contracts';
import { isInside, readTextFile, realPathOf, writeAtomically } from '@troupejs/kit/files';
import type { Written } from './rehearsal.ts';

export interface Plan {
  /** The agent's own files, whether or not they differ from what is there. */
  readonly own: readonly FileChange[];
  readonly registration?: FileChange;
}

export async function planFiles(
  { files }: Written,
  writer: AgentWriter,
  folder: string,
  environment: Environment,
): Promise<Plan> {
  const own = files.map(({ path, text }) => ({
    path: join(folder, path),
    before: readTextFile(join(folder, path)),
    after: text,
  }));
  return { own, registration: own[0] && (await writer.register?.(own[0].path, folder, environment)) };
}

export async function applyChanges(
  changes: readonly (FileChange | undefined)[],
  { projectRoot, home }: Environment,
): Promise<void> {
  const due = changes.filter((change) => change !== undefined);
  for (const { path } of due) {
    // A committed link must not be able to aim our own write at some other file of the user's.
    const leaves =
      projectRoot !== home && isInside(projectRoot, path) && !isInside(projectRoot, await realPathOf(path));
    if (leaves)
      throw new TroupeError(
        'outside-folder',
        `${path} leads outside the project, so nothing was written. Remove the link.`,
      );
  }
  for (const { path, after = '' } of due) await writeAtomically(await realPathOf(path), after);
}
