import { withinTime } from '@troupejs/kit/tools';
import picomatch from 'picomatch';

const TIMEOUT_MS = 2000;

/** The relative paths that fit a pattern. One with no `/` fits at any depth, and one after `!` is the opposite. */
export function matchGlob(paths: readonly string[], pattern: string): string[] {
  return withinTime(TIMEOUT_MS, 'Matching file names took more than 2 s. Use fewer wildcards.', () => {
    const isNegated = /^!(?!\()./.test(pattern);
    const positive = isNegated ? pattern.slice(1) : pattern;
    const fits = picomatch(positive.includes('/') ? positive : `**/${positive}`, { dot: true });
    return paths.filter((path) => fits(path) !== isNegated);
  });
}
