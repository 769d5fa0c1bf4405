import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { isInside } from './paths.ts';

/** A program on the `PATH` for Troupe's own use, and so never one that the project supplies. */
export function findProgram(name: string, { env, projectRoot, home }: Environment): string | undefined {
  // From the home folder or above it, the "project" would take in every program that the user installed.
  const isProjects = (path: string): boolean => !isInside(projectRoot, home) && isInside(projectRoot, path);
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find((path) => isProgram(path) && !isProjects(path) && !isProjects(realpathSync.native(path)));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
