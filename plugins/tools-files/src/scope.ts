import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '@troupejs/core';
import { findEntry, foldersUpToRoot } from '@troupejs/kit/files';
import { gitIn, type Git } from '@troupejs/kit/git';
import { perRun } from '@troupejs/kit/tools';
import { permitted, type Place } from './place.ts';
import { filesIn } from './ripgrep.ts';

const MOST_NAMED = 5;
const IGNORED = ['--ignored', '--exclude-standard'];

const gitsIn = perRun(() => new Map<string, Promise<Git | undefined>>());

/**
 * What a search of one folder takes in: all but what git ignores. ripgrep goes by the ignore rules alone, whereas git
 * never ignores a file that it tracks. And whoever names an ignored folder means what is in it.
 */
export class Scope {
  static async of(place: Place, run: Run): Promise<Scope> {
    const { realPath } = place;
    const isInRepository = foldersUpToRoot({ cwd: realPath, projectRoot: '/' }).some((each) =>
      existsSync(join(each, '.git')),
    );
    const git = isInRepository ? await gitFor(realPath, run) : undefined;
    const [isIgnored, tracked] = await Promise.all([
      realPath !== run.cwd && isIgnoredFolder(realPath, git, run),
      listed(git, '--cached', ...IGNORED),
    ]);
    const isPlainFile = (path: string): boolean =>
      findEntry(path)?.isFile() === true && realpathSync.native(path) === path;
    return new Scope(
      place,
      run,
      git,
      isIgnored,
      isIgnored ? [] : tracked.filter((path) => isPlainFile(join(realPath, path))),
    );
  }

  private constructor(
    private readonly place: Place,
    private readonly run: Run,
    private readonly git: Git | undefined,
    /** The folder itself is ignored, so no ignore rule holds in it. */
    readonly isIgnored: boolean,
    /** The files that ripgrep would skip although git tracks them. */
    readonly tracked: readonly string[],
  ) {}

  async files(): Promise<string[]> {
    const found = await filesIn(this.place.realPath, this.run, this.isIgnored ? ['--no-ignore'] : []);
    return [...new Set([...found, ...this.tracked])];
  }

  /** To follow "nothing was found", which must not be taken to cover what was never looked at. */
  async caveat(): Promise<string> {
    if (this.isIgnored) return '';
    const step = 'To search there, name the folder or file.';
    if (!this.git) {
      const hasRules = [this.place.realPath, this.run.cwd].some((folder) => existsSync(join(folder, '.gitignore')));
      return hasRules ? ` What .gitignore lists was left out. ${step}` : '';
    }
    const entries = await listed(this.git, '--others', '--directory', ...IGNORED);
    const names = await permitted(
      this.place,
      entries.toSorted((a, b) => a.length - b.length),
      MOST_NAMED + 1,
    );
    if (names.length === 0) return '';
    const shown = names.slice(0, MOST_NAMED).map((name) => this.place.name(name));
    return ` What git ignores was left out: ${shown.join(', ')}${names.length > MOST_NAMED ? ' and more' : ''}. ${step}`;
  }
}

/** Its first command also lists git's settings, which later searches can do without. */
function gitFor(folder: string, run: Run): Promise<Git | undefined> {
  const git = gitsIn(run).get(folder) ?? gitIn(folder, run.services).catch(() => undefined);
  gitsIn(run).set(folder, git);
  return git;
}

/** Where git fails, as in a repository of another user's, the search goes on by the ignore rules alone. */
async function listed(git: Git | undefined, ...flags: string[]): Promise<string[]> {
  const output = await git?.('ls-files', '-z', ...flags).catch(() => '');
  return output?.split('\0').filter(Boolean) ?? [];
}

/** Asked of a new file in it, since `out/*` does not ignore the folder but all that it holds. */
async function isIgnoredFolder(folder: string, git: Git | undefined, run: Run): Promise<boolean> {
  if (!git) return (await filesIn(folder, run)).length === 0;
  return git('check-ignore', '--quiet', '--no-index', 'any-new-file').then(
    () => true,
    () => false,
  );
}
