import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from '@troupejs/core';
import { gitIn } from '@troupejs/kit/git';

/** The files that git tracks although a rule ignores them, as after `git add --force`. */
export interface Tracked {
  /** While it stays the same, git need not be asked again. */
  readonly stamp?: string;
  readonly paths: readonly string[];
}

export async function trackedThoughIgnored(services: Services, known?: Tracked): Promise<Tracked> {
  const { cwd, projectRoot } = services.environment;
  if (!existsSync(join(projectRoot, '.git'))) return { paths: [] };
  const [index, rules] = ['.git/index', '.gitignore'].map((name) => changedAt(join(projectRoot, name)));
  const stamp = index === undefined ? undefined : `${index} ${rules}`;
  if (stamp !== undefined && known?.stamp === stamp) return known;
  try {
    const git = await gitIn(cwd, services);
    const listed = await git('ls-files', '-z', '--cached', '--ignored', '--exclude-standard');
    return { stamp, paths: listed.split('\0').filter(Boolean) };
  } catch {
    // Without git such a file counts as ignored, and is named as that if it changes.
    return { paths: [] };
  }
}

function changedAt(path: string): number | undefined {
  return existsSync(path) ? statSync(path).ctimeMs : undefined;
}
