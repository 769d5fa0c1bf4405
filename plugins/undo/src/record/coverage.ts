import { fstatSync, readFileSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Environment } from '@troupejs/core';
import { foldersUpToRoot, troupeFolder } from '@troupejs/kit/files';
import { foldersAbove, inFolder, type Disk } from '../disk.ts';
import { isFile, isFolder, isLink, type Reason } from '../version.ts';
import { IgnoreRules } from './ignore-rules.ts';

const REPOSITORIES: readonly string[] = ['.git', '.hg', '.jj', '.svn'];

/** Decides which paths of the workspace are recorded. */
export class Coverage {
  private readonly tracked: ReadonlySet<string>;
  /** Where the workspace is in its repository. Ignore rules go by paths from there. */
  private readonly prefix: string;
  /** Troupe's state, and the files that its output goes to. They change during a call, and not because of it. */
  private readonly own: readonly Stats[];
  private readonly rulesByFolder = new Map<string, IgnoreRules>();

  constructor(
    private readonly disk: Disk,
    private readonly environment: Environment,
    private readonly maxFileBytes: number,
    tracked: readonly string[] = [],
  ) {
    this.tracked = new Set(tracked.flatMap((path) => [...foldersAbove(path), path]));
    this.prefix = relative(environment.projectRoot, environment.cwd);
    this.own = [statSync(troupeFolder('state', environment)), fstatSync(1), fstatSync(2)];
  }

  /** Those that the folders above the workspace bring, unless they would leave nothing of it. */
  outerRules(): IgnoreRules {
    const { projectRoot } = this.environment;
    let rules = new IgnoreRules();
    for (const folder of foldersUpToRoot(this.environment).slice(1).reverse()) {
      rules = this.withFilesOf(folder, relative(projectRoot, folder), rules, folder === projectRoot);
    }
    return this.prefix !== '' && rules.ignores(this.prefix, true) ? new IgnoreRules() : rules;
  }

  rulesIn(folder: string, outer: IgnoreRules, has: (name: string) => boolean): IgnoreRules {
    const isRepository = has('.git');
    if (!isRepository && !has('.gitignore')) return outer;
    return this.withFilesOf(join(this.disk.root, folder), this.fromTop(folder), outer, isRepository);
  }

  isOwn({ ino, dev }: Stats): boolean {
    return this.own.some((own) => own.ino === ino && own.dev === dev);
  }

  /** `undefined` for a path that is covered. */
  reasonFor(path: string, stats: Pick<Stats, 'mode' | 'size'>, rules: IgnoreRules): Reason | undefined {
    if (REPOSITORIES.includes(basename(path))) return 'repository';
    if (this.isIgnored(path, isFolder(stats), rules)) return 'ignored';
    if (isFile(stats)) return stats.size > this.maxFileBytes ? 'large' : undefined;
    return isFolder(stats) || isLink(stats) ? undefined : 'special';
  }

  /** The same for a path that no scan has led to. */
  reasonAt(path: string, stats: Pick<Stats, 'mode' | 'size'>): Reason | undefined {
    if (path.split('/').some((name) => REPOSITORIES.includes(name))) return 'repository';
    const isInIgnored = foldersAbove(path).some((folder) => this.isIgnored(folder, true, this.rulesAround(folder)));
    return isInIgnored ? 'ignored' : this.reasonFor(path, stats, this.rulesAround(path));
  }

  private isIgnored(path: string, isAFolder: boolean, rules: IgnoreRules): boolean {
    return !this.tracked.has(path) && rules.ignores(this.fromTop(path), isAFolder);
  }

  /** Those of the folder that holds a path, as they were when first asked for. */
  private rulesAround(path: string): IgnoreRules {
    const folder = foldersAbove(path).at(-1) ?? '';
    const has = (name: string): boolean => this.disk.stat(inFolder(folder, name)) !== undefined;
    const rules =
      this.rulesByFolder.get(folder) ??
      this.rulesIn(folder, folder ? this.rulesAround(folder) : this.outerRules(), has);
    this.rulesByFolder.set(folder, rules);
    return rules;
  }

  private fromTop(path: string): string {
    return path === '' ? this.prefix : inFolder(this.prefix, path);
  }

  /** A repository inside another is not bound by the outer one's rules. */
  private withFilesOf(folder: string, fromTop: string, outer: IgnoreRules, isRepository: boolean): IgnoreRules {
    const usersOwn = join(dirname(troupeFolder('config', this.environment)), 'git', 'ignore');
    const first = isRepository ? [usersOwn, join(folder, '.git', 'info', 'exclude')] : [];
    return [...first, join(folder, '.gitignore')].reduce(
      (rules, path) => rules.and(rulesAt(path), fromTop),
      isRepository ? new IgnoreRules() : outer,
    );
  }
}

/** As with git, a file of rules that cannot be read ignores nothing. */
function rulesAt(path: string): string {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
