import { statSync } from 'node:fs';
import { TroupeError, type Services } from '@troupejs/core';
import type { RunFlag } from '@troupejs/kit/contracts';
import { realPathOf, resolvePath } from '@troupejs/kit/files';

export function addDirFlag({ environment: { cwd, home } }: Services): RunFlag {
  const realFolder = async (given: string): Promise<string> => {
    const path = resolvePath(given, cwd, home);
    // An empty value is a variable that was never set, and means no folder.
    if (given !== '' && isFolder(path)) return realPathOf(path);
    throw new TroupeError('usage', `--add-dir names "${given}", which is not a folder. Correct the path.`);
  };
  return {
    flags: '--add-dir <folder>',
    description: 'count a folder as part of the workspace',
    continues: (argument) =>
      /^(\.\.?|~)?\/\S*$/.test(argument) || (argument !== '' && isFolder(resolvePath(argument, cwd, home))),
    apply: async (values, options) => ({ ...options, folders: await Promise.all(values.map(realFolder)) }),
  };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // A prompt may be too long to be a path at all.
    return false;
  }
}
