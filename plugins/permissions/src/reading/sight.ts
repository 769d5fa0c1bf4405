import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { matchesWildcard, type Effect } from '@troupejs/core';
import { isInWorkspace, type PermissionLayer } from '@troupejs/kit/contracts';
import { realPathOf, troupeFolder } from '@troupejs/kit/files';
import { placeInState } from '../protected.ts';
import { decidingRule } from '../rules.ts';
import type { Scene } from '../subjects.ts';
import type { PlainWord } from './plain.ts';
import type { Look } from './programs.ts';

const MOST_FILES = 5000;

/** What a command may show unasked: whatever the `read` tool could, inside the workspace. */
export class Sight {
  private visited = 0;

  constructor(
    private readonly layers: readonly PermissionLayer[],
    private readonly scene: Scene,
  ) {}

  /** Whether anything in the workspace may be out of bounds. */
  get hasBlindSpots(): boolean {
    const { run } = this.scene;
    const restricts = this.layers.flat().some(({ decision, effect, tool = '*', subject }) => {
      const isAboutReading = effect ? effect === 'read' : matchesWildcard(tool, 'read');
      return (decision === 'deny' || decision === 'ask') && isAboutReading && subject?.type !== 'outside';
    });
    return restricts || isInWorkspace(run, troupeFolder('state', run.services.environment));
  }

  async covers({ paths, depth }: Look, folder: string): Promise<boolean> {
    for (const word of paths) {
      const meant = pathsMeant(word, folder);
      if (!meant) return false;
      for (const path of meant) if (!(await this.reaches(path, depth))) return false;
    }
    return true;
  }

  async mayShow(path: string): Promise<boolean> {
    const { call, run } = this.scene;
    const realPath = await realPathOf(path);
    const state = await placeInState(realPath, run);
    if (state) return state === 'output';
    if (!isInWorkspace(run, realPath) || ++this.visited > MOST_FILES) return false;
    const effect: Effect = { type: 'read', path, realPath };
    const asRead = { run, call: { ...call, tool: { ...call.tool, name: 'read' }, input: { path } } };
    return [
      decidingRule(this.layers, { effect }, asRead),
      decidingRule(this.layers, { effect, through: 'mention' }, this.scene),
    ].every((rule) => rule === undefined || rule.decision === 'allow');
  }

  private async reaches(path: string, depth: Look['depth']): Promise<boolean> {
    if (!(await this.mayShow(path))) return false;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (depth === 'names' || !stats || stats.isFile()) return true;
    if (depth === 'files' || !stats.isDirectory()) return false;
    return !this.hasBlindSpots || this.reachesAllIn(await realPathOf(path));
  }

  /** A search leaves out the links that it comes upon. */
  private async reachesAllIn(folder: string): Promise<boolean> {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) continue;
      if (!(await this.mayShow(path)) || (entry.isDirectory() && !(await this.reachesAllIn(path)))) return false;
    }
    return true;
  }
}

/** Every path that a shell might make of a word, whatever its options. `undefined` when that cannot be told. */
function pathsMeant({ value, isGlob }: PlainWord, folder: string): string[] | undefined {
  // Joined as text: `join` would fold a `..` away before the links ahead of it were followed.
  const path = isAbsolute(value) ? value : `${folder}${sep}${value}`;
  if (!isGlob) return [path];
  if (/[*?].*\/|\*\*|[~^]/s.test(value)) return undefined;
  const parent = dirname(path);
  const names = statSync(parent, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(parent) : [];
  // What `?` matches depends on the locale, and older shells match `..` too.
  const pattern = basename(path).toLowerCase().replaceAll('?', '*');
  const candidates = pattern.startsWith('.') ? ['..', ...names] : names;
  const matches = candidates.filter((name) => matchesWildcard(pattern, name.toLowerCase()));
  if (matches.some((name) => name.startsWith('-'))) return undefined;
  return [path, ...matches.map((name) => `${parent}${sep}${name}`)];
}
