import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { readTextFile, troupeFolder } from '@troupejs/kit/files';

/** Stays the same when a folder is renamed. Absent where a new folder could not be told from an earlier one. */
export function identityOf(folder: string): string | undefined {
  const found = statSync(folder, { bigint: true, throwIfNoEntry: false });
  return found?.birthtimeNs ? `${found.ino}-${found.birthtimeNs}` : undefined;
}

function namesFile(identity: string, environment: Environment): string {
  return join(troupeFolder('state', environment), 'folders', 'v1', identity);
}

/** Every path at which the working folder has had sessions. */
export function namesOfFolder(environment: Environment): string[] {
  const identity = identityOf(environment.cwd);
  try {
    return (identity && readTextFile(namesFile(identity, environment))?.split('\0').filter(Boolean)) || [];
  } catch {
    // It only saves the user from naming a session by its id.
    return [];
  }
}

/** Notes the working folder's present name, and gives its identity. */
export function noteFolder(environment: Environment): string | undefined {
  const identity = identityOf(environment.cwd);
  if (identity === undefined || namesOfFolder(environment).includes(environment.cwd)) return identity;
  try {
    const path = namesFile(identity, environment);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    appendFileSync(path, `${environment.cwd}\0`, { mode: 0o600 });
  } catch {
    // If the session cannot be saved either, that is reported, and with better advice.
  }
  return identity;
}
