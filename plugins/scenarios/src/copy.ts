import { existsSync, readdirSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { TroupeError, type Runtime } from '@troupejs/core';
import { isInside, isMissing, realPathOf } from '@troupejs/kit/files';
import { gitIn } from '@troupejs/kit/git';

const MOST_FILES = 20_000;

/** The files that each run starts from. */
export interface Project {
  readonly root: string;
  readonly files: readonly string[];
  /** The working folder, from the root. */
  readonly cwd: string;
}

/** What a fresh clone with the present changes would hold: all that git does not ignore. */
export async function listProject(runtime: Runtime): Promise<Project> {
  const { projectRoot, cwd } = runtime.environment;
  const files: string[] = [];
  if (existsSync(join(projectRoot, '.git'))) {
    const git = await gitIn(projectRoot, runtime);
    for (const path of (await git('ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0'))
      if (path) files.push(path);
  } else collect(projectRoot, '', files);
  if (files.length <= MOST_FILES) return { root: projectRoot, files, cwd: relative(projectRoot, cwd) };
  throw new TroupeError(
    'too-large',
    `Each scenario runs in a copy of ${projectRoot}, which has over ${MOST_FILES} files. Keep the agents and their scenarios in a smaller repository.`,
  );
}

function collect(root: string, folder: string, files: string[]): void {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    if (files.length > MOST_FILES || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) collect(root, join(folder, entry.name), files);
    else if (entry.isFile() || entry.isSymbolicLink()) files.push(join(folder, entry.name));
  }
}

/** Copies the project's files, then writes the scenario's own over them. */
export async function copyProject(
  { root, files, cwd }: Project,
  copy: string,
  added: Readonly<Record<string, string>> = {},
): Promise<void> {
  await mkdir(join(copy, cwd), { recursive: true });
  for (const file of files) {
    await cp(join(root, file), join(copy, file), { recursive: true, verbatimSymlinks: true }).catch(
      (error: unknown) => {
        // git still lists a file that has been deleted.
        if (!isMissing(error)) throw error;
      },
    );
  }
  for (const [name, text] of Object.entries(added)) {
    const path = await placeIn(copy, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  }
}

export async function placeIn(copy: string, name: string): Promise<string> {
  const path = await realPathOf(resolve(copy, name));
  if (isInside(copy, path)) return path;
  throw new TroupeError(
    'bad-scenario',
    `The file "${name}" is outside the project. Give a path from the project's root.`,
  );
}
