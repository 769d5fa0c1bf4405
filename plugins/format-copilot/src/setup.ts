import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import type { FormatReader, Instructions, SkillFolders } from '@troupejs/kit/formats';

export function foldersOf({ projectRoot, env, cwd, home }: Environment): { project: string; user: string } {
  return { project: join(projectRoot, '.github'), user: resolvePath(env.COPILOT_HOME || '~/.copilot', cwd, home) };
}

export function skillFolders({ environment }: FormatReader): SkillFolders {
  return (['project', 'user'] as const).map((scope) => ({
    path: join(foldersOf(environment)[scope], 'skills'),
    scope,
  }));
}

export function readInstructions(reader: FormatReader): Instructions {
  const folders = foldersOf(reader.environment);
  return reader.instructions(
    ...(['user', 'project'] as const).map((scope) => ({
      path: join(folders[scope], 'copilot-instructions.md'),
      scope,
    })),
  );
}
