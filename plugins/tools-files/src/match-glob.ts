import { withinTime } from '@troupejs/kit/tools';
import picomatch from 'picomatch';

const TIMEOUT_MS = 2000;

/** The relative paths that fit a pattern. One with no `/` fits at any depth, and one after `!` is the opposite. */
export function matchGlob(paths: readonly string[], pattern: string): string[] {
  return withinTime(TIMEOUT_MS, 'Matching file names took more than 2 s. Use fewer wildcards.', () => {
    const isNegated = /^!(?!\()./.test(pattern);
    const positive = isNegated ? pattern.slice(1) : pattern;
    const fits = picomatch(readingsOf(positive.includes('/') ? positive : `**/${positive}`), { dot: true });
    return paths.filter((path) => fits(path) !== isNegated);
  });
}

/** Web frameworks name folders `(shop)` and `[...slug]`, so brackets are also tried as the characters that they are. */
function readingsOf(pattern: string): string[] {
  const escape = (text: string, brackets: RegExp): string => text.replace(brackets, '\\$&');
  const [round, any] = [/(?<!\\)[()]/g, /(?<!\\)[()[\]]/g];
  const bySegment = pattern.split('/').map((segment) => (/[*?]/.test(segment) ? segment : escape(segment, any)));
  return [...new Set([pattern, escape(pattern, round), escape(pattern, any), bySegment.join('/')])];
}
