import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fuzzyFilter } from '@earendil-works/pi-tui';
import type { Environment, Services } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import { gitIn } from '@troupejs/kit/git';

const MOST_FILES = 50_000;
const MOST_WALKED = 10_000;
const PRINTABLE = /^\P{Cc}+$/u;

/** The files of the working folder, without those that git ignores. */
export async function projectFiles(services: Services): Promise<string[]> {
  const { cwd } = services.environment;
  const files = await gitIn(cwd, services)
    .then((git) => git('ls-files', '-z', '--cached', '--others', '--exclude-standard'))
    .then(
      (output) => output.split('\0', MOST_FILES),
      () => walk(cwd),
    );
  return files.filter((file) => PRINTABLE.test(file));
}

/** The best first: by the start of the name, then the shortest, and those in hidden folders last. */
export function filesMatching(files: string[], query: string): string[] {
  const rankOf = (file: string): number =>
    (file.startsWith('.') && !query.startsWith('.') ? 2000 : 0) +
    (basename(file).toLowerCase().startsWith(query) ? 0 : 1000) +
    file.length;
  const holding = files.filter((file) => file.toLowerCase().includes(query));
  if (holding.length === 0) return fuzzyFilter(files, query, String);
  return holding
    .map((file) => ({ file, rank: rankOf(file) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ file }) => file);
}

/** Whether a path starts from somewhere other than the list of the project's files. */
export function isElsewhere(typed: string): boolean {
  return /^(\.\.?|~)?\//.test(typed);
}

/** The entries of a folder that go on as `typed` does. A folder ends in a slash. */
export async function siblingsOf(typed: string, { cwd, home }: Environment): Promise<string[]> {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const start = typed.slice(folder.length).toLowerCase();
  const entries = await readdir(resolvePath(folder, cwd, home), { withFileTypes: true });
  return entries
    .filter(({ name }) => PRINTABLE.test(name) && name.toLowerCase().startsWith(start))
    .filter(({ name }) => start !== '' || !name.startsWith('.'))
    .map((entry) => `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`);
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
