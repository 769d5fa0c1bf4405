import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import type { SessionSummary } from '@troupejs/kit/contracts';
import { EXTENSION, sessionFolder, sessionPath } from './place.ts';
import { readHeader } from './read.ts';

interface Found {
  readonly id: string;
  readonly path: string;
  readonly updated: Date;
}

/** Newest first. */
function filesIn(folder: string): Found[] {
  return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((entry) => entry.isFile() && entry.name.endsWith(EXTENSION))
    .map(({ name }) => ({
      id: basename(name, EXTENSION),
      path: join(folder, name),
      updated: statSync(join(folder, name)).mtime,
    }))
    .sort((a, b) => b.updated.getTime() - a.updated.getTime());
}

export async function listSessions(environment: Environment): Promise<SessionSummary[]> {
  const summaries: SessionSummary[] = [];
  for (const { id, path, updated } of filesIn(sessionFolder(environment))) {
    const { agent = 'unknown', title = '(its first line is damaged)' } = (await readHeader(path)) ?? {};
    summaries.push({ id, cwd: environment.cwd, agent, title, updated });
  }
  return summaries;
}

/** By its id or the start of one, or with `true` the latest. Only a session of the working folder is found. */
export async function findSession(wanted: string | true, environment: Environment): Promise<Found> {
  const folder = sessionFolder(environment);
  const exact = wanted === true ? undefined : sessionPath(wanted, environment);
  const fitting = filesIn(folder).filter(({ id }) => wanted === true || id.startsWith(wanted));
  const found =
    fitting.find(({ path }) => path === exact) ?? (wanted === true || fitting.length === 1 ? fitting[0] : undefined);
  if (found) return found;
  if (wanted === true) throw new TroupeError('no-session', `No conversation has been saved in ${environment.cwd} yet.`);
  if (fitting.length > 1)
    throw new TroupeError('no-session', `${fitting.length} session ids start with "${wanted}". Give more of it.`);

  const folders = existsSync(dirname(folder)) ? readdirSync(dirname(folder)) : [];
  const elsewhere = folders.map((each) => join(dirname(folder), each, wanted + EXTENSION)).find(existsSync);
  const home = elsewhere && (await readHeader(elsewhere))?.cwd;
  const advice = home ? `It belongs to ${home}: run the command there.` : '"troupe session list" shows them.';
  throw new TroupeError('no-session', `This folder has no session "${wanted}". ${advice}`);
}
