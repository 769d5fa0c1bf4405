import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Services } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import { gitIn, type Git } from '@troupejs/kit/git';

/** Settings that make no reading command start a program. Too many others do for them to be listed. */
const HARMLESS_SETTINGS = [
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|worktree)$/,
  /^core\.(autocrlf|safecrlf|eol|quotepath|abbrev|whitespace|longpaths|untrackedcache|sparsecheckout\w*|hookspath)$/,
  /^(user|branch|color|advice|alias|init|pull|push|fetch|rebase|rerere|commit|tag|gc|maintenance|index|gui)\./,
  /^remote\.(pushdefault|.*\.(url|pushurl|fetch|push|tagopt|prune|gh-resolved))$/,
  /^(http|url|credential)\.|^core\.editor$|^diff\.(renames|algorithm)$/,
  /^submodule\.(active|.*\.(url|active|branch))$/,
  /^extensions\.(worktreeconfig|objectformat|refstorage)$/,
  /^lfs\.(repositoryformatversion|.*\.(access|locksverify))$/,
];
/** `git status` and `git diff` run it when they refresh the index. */
const HOOK = 'post-index-change';
const MOST_SUBMODULES = 20;

export interface Repository {
  readonly top: string;
  readonly git: Git;
}

/** The repository that git finds from a folder, unless its settings, hooks or submodules could make git run a program. */
export async function quietRepository(folder: string, services: Services): Promise<Repository | undefined> {
  const folders = [folder];
  let first: Repository | undefined;
  for (const each of folders) {
    const git = await gitIn(each, services);
    const places = await git('rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir');
    const [top = '', common = ''] = places.split('\n');
    if (await runsPrograms({ git, top }, common, services)) return undefined;
    first ??= { git, top };
    folders.push(...(await submodulesOf({ git, top })));
    if (folders.length > MOST_SUBMODULES + 1) return undefined;
  }
  return first;
}

async function runsPrograms({ git, top }: Repository, common: string, { environment }: Services): Promise<boolean> {
  const listing = await git('config', '--list', '--show-scope', '--null');
  const settings = [...listing.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)]
    .map(([, scope = '', name = '', value = '']) => ({ scope, name, value }))
    .filter(({ scope }) => scope !== 'command');
  const own = settings.filter(({ scope }) => scope !== 'global' && scope !== 'system');
  if (own.some(({ name }) => !HARMLESS_SETTINGS.some((pattern) => pattern.test(name)))) return true;
  const hooks = settings.findLast(({ name }) => name === 'core.hookspath')?.value ?? join(common, 'hooks');
  return existsSync(join(resolvePath(hooks, top, environment.home), HOOK));
}

/** git looks into each one that is checked out, under that one's own settings. */
async function submodulesOf({ git, top }: Repository): Promise<string[]> {
  const entries = await git('-C', top, 'ls-files', '--stage', '-z');
  const paths = [...entries.matchAll(/(?<=^|\0)160000 [^\t]*\t([^\0]*)/g)].map(([, path = '']) => resolve(top, path));
  return paths.filter((path) => existsSync(join(path, '.git')));
}

/** The files that differ between HEAD, the index and the working tree. */
export async function changedFiles({ git, top }: Repository): Promise<string[]> {
  const status = await git('--no-optional-locks', 'status', '--porcelain', '-z', '--no-renames', '-uno');
  return status.split('\0').flatMap((entry) => (entry ? join(top, entry.slice(3)) : []));
}
