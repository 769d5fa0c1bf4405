import { runInNewContext } from 'node:vm';
import { errorCode } from '@troupejs/kit/files';
import picomatch from 'picomatch';

const TIMEOUT_MS = 2000;

/** The relative paths that fit a pattern. One with no `/` fits at any depth, and one after `!` is the opposite. */
export function matchGlob(paths: readonly string[], pattern: string): string[] {
  const match = (): string[] => {
    const isNegated = /^!(?!\()./.test(pattern);
    const positive = isNegated ? pattern.slice(1) : pattern;
    const fits = picomatch(positive.includes('/') ? positive : `**/${positive}`, { dot: true });
    return paths.filter((path) => fits(path) !== isNegated);
  };
  try {
    // A pattern becomes a regular expression that can backtrack for hours. Only a script's timeout stops one.
    return runInNewContext('match()', { match }, { timeout: TIMEOUT_MS }) as string[];
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error('Matching file names took more than 2 s. Use fewer wildcards.', { cause: error });
  }
}
