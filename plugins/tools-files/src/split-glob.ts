import type { Run } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { resolvePath } from '@troupejs/kit/files';
import { pathIn } from '@troupejs/kit/tools';

/** The folder that a search really starts in, since a pattern may itself begin with `/`, `~/` or `../`. */
export function splitGlob({ pattern, path = '.' }: StandardTools['glob'], run: Run): { folder: string; rest: string } {
  const [fixed = ''] = /^[^*?[{(!\\]*\//.exec(pattern) ?? [];
  const folder = resolvePath(fixed, pathIn(run, path), run.services.environment.home);
  return { folder, rest: fixed ? `./${pattern.slice(fixed.length) || '**'}` : pattern };
}
