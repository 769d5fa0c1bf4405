import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import type { SessionSummary } from '@troupejs/kit/contracts';
import { identityOf, namesOfFolder } from './moves.ts';
import { readNames } from './names.ts';
import { EXTENSION, isSessionId, sessionFolder, sessionPath } from './place.ts';
import { readHeader } from './read.ts';
import { previewOf } from './recollect.ts';

const MOST_PREVIEWED = 30;

export interface Found {
  readonly id: string;
  readonly path: string;
  readonly updated: Date;
}

/** An empty file is what a crash left before anything was said. */
function filesIn(folder: string, idStart = ''): Found[] {
  return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((entry) => entry.isFile() && entry.name.endsWith(EXTENSION) && entry.name.startsWith(idStart))
    .flatMap(({ name }) => {
      const found = statSync(join(folder, name), { throwIfNoEntry: false });
      return found?.size ? { id: basename(name, EXTENSION), path: join(folder, name), updated: found.mtime } : [];
    });
}

/** Those of the working folder, under its present name and its earlier ones, newest first. */
export function sessionsHere(environment: Environment): Found[] {
  const identity = identityOf(environment.cwd);
  const earlier = namesOfFolder(environment)
    .filter((cwd) => cwd !== environment.cwd)
    .flatMap((cwd) => filesIn(sessionFolder({ ...environment, cwd })))
    .filter(({ path }) => readHeader(path)?.folder === identity);
  return [...filesIn(sessionFolder(environment)), ...earlier].sort((a, b) => b.updated.getTime() - a.updated.getTime());
}

export async function listSessions(environment: Environment, { detailed = false } = {}): Promise<SessionSummary[]> {
  const names = readNames(environment);
  return sessionsHere(environment).map(({ id, path, updated }, index) => {
    const { agent = 'unknown', title = '(its first line is damaged, or it cannot be read)' } = readHeader(path) ?? {};
    const preview = detailed && index < MOST_PREVIEWED ? previewOf(path) : {};
    return { id, cwd: environment.cwd, agent, title: names.get(id) ?? title, updated, ...preview };
  });
}

/** By its id or the start of one. It is a session of the working folder, or of a folder that no longer exists. */
export function findSession(wanted: string, environment: Environment): Found {
  sessionPath(wanted, environment);
  const here = sessionsHere(environment).filter(({ id }) => id.startsWith(wanted));
  const elsewhere = here.length > 0 ? [] : everySession(environment, wanted);
  const fitting = [...here, ...elsewhere.filter(({ cwd }) => !cwd || !existsSync(cwd))];
  const found = fitting.find(({ id }) => id === wanted) ?? (fitting.length === 1 ? fitting[0] : undefined);
  if (found) return found;
  if (fitting.length > 1) {
    throw new TroupeError('no-session', `${fitting.length} session ids start with "${wanted}". Give more of it.`);
  }
  const home = elsewhere.find(({ id }) => id === wanted)?.cwd;
  const advice = home ? `It belongs to ${home}: run the command there.` : '"troupe session list" shows them.';
  throw new TroupeError('no-session', `This folder has no session "${wanted}". ${advice}`);
}

/** No two folders share an id, because a session can move between them, and its name and worktree go by the id alone. */
export function checkNewId(id: string, environment: Environment): void {
  if (!isSessionId(id) || id === 'last') {
    const rule = 'Give up to 64 letters, digits, "-" and "_", and not the word "last".';
    throw new TroupeError('usage', `"${id}" cannot be the id of a session. ${rule}`);
  }
  const taken = everySession(environment, id).find((found) => found.id === id);
  if (!taken) return;
  const place = taken.cwd && taken.cwd !== environment.cwd ? ` in ${taken.cwd}` : '';
  const advice = `Go on with it by --resume ${id}, or choose another id.`;
  throw new TroupeError('session-exists', `There is already a session "${id}"${place}. ${advice}`);
}

export function noSessionYet(environment: Environment): TroupeError {
  const [stranded] = everySession(environment, '')
    .filter(({ cwd }) => cwd && !existsSync(cwd))
    .sort((a, b) => b.updated.getTime() - a.updated.getTime());
  const hint = stranded ? ` If it used to be ${stranded.cwd}, go on with --resume ${stranded.id}.` : '';
  return new TroupeError('no-session', `No conversation has been saved in ${environment.cwd} yet.${hint}`);
}

export function everySession(environment: Environment, idStart: string): (Found & { readonly cwd?: string })[] {
  const root = dirname(sessionFolder(environment));
  return (existsSync(root) ? readdirSync(root, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => filesIn(join(root, name), idStart))
    .map((found) => ({ ...found, cwd: readHeader(found.path)?.cwd }));
}
