import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Services } from '@troupejs/core';
import { gitIn } from '@troupejs/kit/git';

const MOST_FILES = 50_000;
const MOST_WALKED = 10_000;

/** The files of the working folder, without those that git ignores. */
export async function projectFiles(services: Services): Promise<string[]> {
  const { cwd } = services.environment;
  const files = await gitIn(cwd, services)
    .then((git) => git('ls-files', '-z', '--cached', '--others', '--exclude-standard'))
    .then(
      (output) => output.split('\0', MOST_FILES),
      () => walk(cwd),
    );
  return files.filter((file) => /^\P{Cc}+$/u.test(file));
}

/** Outside a repository. Shallow files come first, so that the limit cuts off the least likely ones. */
async function walk(root: string): Promise<string[]> {
  const [files, folders]: [string[], string[]] = [[], ['']];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_WALKED) break;
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (entry.name === '.git' || entry.name === 'node_modules') continue;
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    }
  }
  return files;
}
