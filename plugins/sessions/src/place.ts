import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import { troupeFolder } from '@troupejs/kit/files';

export const EXTENSION = '.jsonl';

/** Where the sessions of the working folder are. */
export function sessionFolder(environment: Environment): string {
  const key = createHash('sha256').update(environment.cwd).digest('hex').slice(0, 16);
  return join(troupeFolder('state', environment), 'sessions', key);
}

export function isSessionId(text: string): boolean {
  return /^[\w-]{1,64}$/.test(text);
}

export function sessionPath(id: string, environment: Environment): string {
  if (isSessionId(id)) return join(sessionFolder(environment), id + EXTENSION);
  throw new TroupeError('bad-session', `"${id}" is not a session id. "troupe session list" shows them.`);
}
