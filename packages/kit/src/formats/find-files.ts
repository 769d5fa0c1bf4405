import { existsSync } from 'node:fs';
import { resolvePath } from '../files/index.ts';

const DEEPEST = 12;

/** The files that a path or a glob in a user's file means, from each of these folders, sorted. It follows no link to a folder. */
export async function findFiles(written: string, folders: readonly string[], home: string): Promise<string[]> {
  const literal = folders.map((folder) => resolvePath(written, folder, home)).filter((path) => existsSync(path));
  if (literal.length > 0 || !/[*?[{]/.test(written)) return [...new Set(literal)];
  const { globSync } = await import('tinyglobby');
  const pattern = written.replace(/^~\//, '');
  const options = {
    absolute: true,
    dot: true,
    followSymbolicLinks: false,
    deep: DEEPEST,
    ignore: ['**/node_modules', '**/.git'],
  };
  const found = (pattern === written ? folders : [home]).flatMap((cwd) => globSync(pattern, { ...options, cwd }));
  return [...new Set(found)].sort();
}
