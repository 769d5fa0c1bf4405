import { dirname } from 'node:path';
import type { Services } from '@troupejs/core';
import { instructionSourceSlot } from '../contracts/format-services.ts';
import type { Survey } from '../contracts/survey.ts';
import { isInside } from '../files/index.ts';
import { findFiles } from './find-files.ts';

/** Every format names such a file in capitals, or keeps it in a `rules` folder inside its own. */
const CANDIDATES = '**/{[A-Z]*.md,.*/rules/**}';

/** What the folders below the working folder hold for their own files. It walks the whole project, which no run does. */
export async function readNestedInstructions(
  services: Services,
): Promise<Pick<Survey, 'instructions' | 'diagnostics'>> {
  const { cwd, projectRoot } = services.environment;
  const files = await findFiles(CANDIDATES, [projectRoot], services.environment);
  const folders = new Set(files.map((path) => /^(.*)\/\.[^/]+\/rules\//.exec(path)?.[1] ?? dirname(path)));
  const below = [...folders].filter((folder) => isInside(projectRoot, folder) && !isInside(folder, cwd));
  const found = await Promise.all(
    services
      .all(instructionSourceSlot)
      .flatMap((source) =>
        below.map(async (folder) => ({ format: source.format, ...(await source.loadIn?.(folder)) })),
      ),
  );
  return {
    instructions: found.flatMap(({ format, instructions = [] }) => instructions.map((each) => ({ ...each, format }))),
    diagnostics: found.flatMap(({ diagnostics = [] }) => diagnostics),
  };
}
