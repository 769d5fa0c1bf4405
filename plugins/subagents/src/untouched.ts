import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from '@troupejs/core';
import { gitIn, type Git } from '@troupejs/kit/git';

const SUBMODULE_MODE = '160000';

/** Whether a checkout is still at `commit`, and holds nothing that would be lost with its folder. */
export async function isUntouched(
  path: string,
  commit: string,
  services: Services,
  isSubmodule = false,
): Promise<boolean> {
  const git = await gitIn(path, services);
  // git itself would look into a submodule with the programs that the submodule's own settings name.
  const changes = await git('status', '--porcelain', '--ignored', '--untracked-files=all', '--ignore-submodules=dirty');
  if (changes !== '' || (await git('rev-parse', 'HEAD')).trim() !== commit) return false;
  if (await hasOwnCommits(git, commit, isSubmodule)) return false;

  let populated = 0;
  for (const entry of (await git('ls-files', '-z', '-v', '--stage')).split('\0')) {
    const [, flag, mode, hash = '', name = ''] = /^(.) (\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    const inner = join(path, name);
    // git has been told not to look at such a file.
    if (flag !== undefined && flag !== 'H' && existsSync(inner)) return false;
    if (mode !== SUBMODULE_MODE || !existsSync(inner) || readdirSync(inner).length === 0) continue;
    if (!existsSync(join(inner, '.git')) || !(await isUntouched(inner, hash, services, true))) return false;
    populated++;
  }
  // A submodule that was checked out and taken away again leaves its commits there.
  return repositoriesIn(join((await git('rev-parse', '--absolute-git-dir')).trim(), 'modules')) <= populated;
}

/** A worktree's branches and stashes live on in the main repository. A submodule's go with it. */
async function hasOwnCommits(git: Git, commit: string, isSubmodule: boolean): Promise<boolean> {
  const visited = new Set((await git('log', '--walk-reflogs', '--format=%H', 'HEAD')).split('\n').filter(Boolean));
  const [own, kept] = isSubmodule ? [['--all'], ['--remotes']] : [[], ['--branches', '--remotes', '--tags']];
  return (await git('rev-list', '--max-count=1', commit, ...own, ...visited, '--not', commit, ...kept)) !== '';
}

function repositoriesIn(folder: string): number {
  if (existsSync(join(folder, 'HEAD'))) return 1;
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.reduce((sum, entry) => sum + (entry.isDirectory() ? repositoriesIn(join(folder, entry.name)) : 0), 0);
}
