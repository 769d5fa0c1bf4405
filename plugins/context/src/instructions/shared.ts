import { join } from 'node:path';
import type { Services } from '@troupejs/core';
import { instructionsOf, instructionSourceSlot, type FoundInstructions } from '@troupejs/kit/contracts';
import type { InstructionSource, Reading } from '@troupejs/kit/contracts';
import { foldersUpToRoot, troupeFolder } from '@troupejs/kit/files';
import { FormatReader, readPlainRules, type Place } from '@troupejs/kit/formats';

export const SHARED_FORMAT = 'troupe';

const NAMES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];

/** What every agent is told: the user's file, then the project's from its root down, so that the nearest is last. */
export function sharedInstructions(services: Services): InstructionSource {
  const { environment } = services;
  const loadAll = async (): Promise<FoundInstructions> => {
    const reader = new FormatReader(services);
    const places: Place[] = [
      { path: join(troupeFolder('config', environment), 'AGENTS.md'), scope: 'user' },
      ...foldersUpToRoot(environment)
        .reverse()
        .flatMap((folder) => NAMES.map((name): Place => ({ path: join(folder, name), scope: 'project' }))),
    ];
    return { instructions: readPlainRules(reader, ...places), diagnostics: reader.diagnostics };
  };
  return { format: SHARED_FORMAT, loadAll, load: async () => (await loadAll()).instructions };
}

/** The sources of these formats, and last the shared one. */
export function sourcesFor(formats: readonly string[], services: Services): InstructionSource[] {
  const sources = services.all(instructionSourceSlot);
  const own = sources.filter(({ format }) => format !== SHARED_FORMAT && formats.includes(format));
  return [...own, ...sources.filter(({ format }) => format === SHARED_FORMAT)];
}

export async function readSources(sources: readonly InstructionSource[], when?: Reading): Promise<FoundInstructions> {
  return merged(await Promise.all(sources.map((source) => instructionsOf(source, when))));
}

export function merged(found: readonly FoundInstructions[]): FoundInstructions {
  return {
    instructions: found.flatMap((each) => each.instructions),
    diagnostics: found.flatMap((each) => each.diagnostics),
  };
}
