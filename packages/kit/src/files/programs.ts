import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { isInside } from './paths.ts';

/** A program on the `PATH` for Troupe's own use, and so never one that the project supplies. */
export function findProgram(name: string, environment: Environment): string | undefined {
  return programFolders(environment)
    .map((folder) => join(folder, name))
    .find((path) => isProgram(path) && !isProjects(realpathSync.native(path), environment));
}

/** The entries of `PATH` that the project has no say in. */
export function programFolders(environment: Environment): string[] {
  return (environment.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isProjects(folder, environment));
}

/** Whether the project supplies what is at this path. */
export function isProjects(path: string, { projectRoot, home }: Environment): boolean {
  // From the home folder or above it, the "project" would take in every program that the user installed.
  return !isInside(projectRoot, home) && isInside(projectRoot, path);
}

function isProgram(path: string): boolean {
  try {
    // Asked first, because most candidates are absent, and throwing for each would slow the start.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
