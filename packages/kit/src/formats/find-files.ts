import { existsSync } from 'node:fs';
import { inProject, inRevision, resolvePath, type RevisedProject } from '../files/index.ts';

const DEEPEST = 12;

/** The files that a path or a glob in a user's file means, from each of these folders, sorted. It follows no link to a folder. */
export async function findFiles(
  written: string,
  folders: readonly string[],
  project: RevisedProject,
): Promise<string[]> {
  const { home } = project;
  const literal = folders
    .map((folder) => resolvePath(written, folder, home))
    .filter((path) => existsSync(inRevision(path, project)));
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
  const found = (pattern === written ? folders : [home]).flatMap((cwd) =>
    globSync(pattern, { ...options, cwd: inRevision(cwd, project) }),
  );
  return [...new Set(found.map((path) => inProject(path, project)))].sort();
}
