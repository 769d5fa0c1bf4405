import { relative } from 'node:path';
import type { Run } from '@troupejs/core';
import type { Instruction } from '@troupejs/kit/contracts';
import { isInside } from '@troupejs/kit/files';
import { perRun, withinTime } from '@troupejs/kit/tools';
import picomatch from 'picomatch';

const MATCH_MS = 2_000;

const matchersOf = perRun(() => new Map<string, (path: string) => boolean>());

/** Those of the instructions that have no globs, or one that fits the file and none with `!` that does. */
export function covering(instructions: readonly Instruction[], file: string, run: Run): Instruction[] {
  const matchers = matchersOf(run);
  const fits = (glob: string, path: string): boolean => {
    const matcher = matchers.get(glob) ?? compile(glob);
    matchers.set(glob, matcher);
    return matcher(path);
  };
  const covers = ({ paths, base = run.services.environment.projectRoot }: Instruction): boolean => {
    if (paths === undefined) return true;
    const path = relative(base, file);
    const isExcluded = paths.some((glob) => glob.startsWith('!') && fits(glob.slice(1), path));
    return isInside(base, file) && !isExcluded && paths.some((glob) => !glob.startsWith('!') && fits(glob, path));
  };
  return withinTime(MATCH_MS, 'The globs of the rules take too long to match. Simplify them.', () =>
    instructions.filter(covers),
  );
}

/** As in `.gitignore`, one with no slash fits at any depth, and one that fits a folder fits all that is in it. */
function compile(glob: string): (path: string) => boolean {
  const bare = glob.replace(/\/$/, '');
  const anchored = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
  const isAboutFolders = !anchored.endsWith('*');
  // Frameworks name folders `(shop)`, and nobody means a group by that.
  const literal = anchored.replace(/(?<![@?*+!\\])\(([^|()]*)\)/g, '\\($1\\)');
  return literal === '' ? () => false : picomatch(isAboutFolders ? [literal, `${literal}/**`] : literal, { dot: true });
}
