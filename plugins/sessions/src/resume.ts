import { appendFileSync, mkdirSync, readFileSync, renameSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment, Provision, RunOptions, Runtime } from '@troupejs/core';
import { earlierSessionSlot, type OpenedConversation } from '@troupejs/kit/contracts';
import { chooseSession } from './choose.ts';
import type { Found } from './find.ts';
import { fork } from './fork.ts';
import { SessionLog } from './log.ts';
import { claim } from './lock.ts';
import { noteFolder } from './moves.ts';
import { sessionPath } from './place.ts';
import { readHeader, readSession, type SessionFile } from './read.ts';
import { keepLog } from './recorder.ts';
import { restoreOptions } from './restore-options.ts';
import { earlierSessionOf } from './saved.ts';

const NEWLINE = 0x0a;

/** A session whose file this process has to itself. */
export interface TakenSession {
  readonly id: string;
  readonly log: SessionLog;
  readonly file: SessionFile;
  readonly options: RunOptions;
  readonly warnings: readonly string[];
}

export async function resume(
  runtime: Runtime,
  given: RunOptions,
  provide: readonly Provision[],
): Promise<OpenedConversation> {
  const found = chooseSession(given.resume ?? true, runtime.environment);
  const { id, log, file, options, warnings } = await (given.fork ? fork : reopen)(found, given, runtime);
  try {
    const earlier = earlierSessionOf(file, id, found.updated);
    const remember: Provision = (host) => host.add(earlierSessionSlot, () => earlier);
    const conversation = runtime.open({ id, messages: earlier.messages(id), provide: [...provide, remember] });
    keepLog(conversation, log);
    conversation.onClose(() => log.close());
    return { conversation, options, warnings: [...found.warnings, ...warnings] };
  } catch (error) {
    log.close();
    throw error;
  }
}

async function reopen({ id, path: from }: Found, given: RunOptions, runtime: Runtime): Promise<TakenSession> {
  const path = sessionPath(id, runtime.environment);
  const moved = from === path ? [] : [bringHere(from, path, runtime.environment)];
  const log = new SessionLog(path, runtime, { isNew: false });
  try {
    const file = readSession(path);
    const { options, warnings } = await restoreOptions(file, given, runtime);
    mendLastLine(path);
    return { id, log, file, options, warnings: [...moved, ...file.warnings, ...warnings] };
  } catch (error) {
    log.close();
    throw error;
  }
}

/** Moves a session from under its folder's earlier name, and says so. */
function bringHere(from: string, to: string, environment: Environment): string {
  const release = claim(from);
  try {
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    renameSync(from, to);
  } finally {
    release();
  }
  noteFolder(environment);
  return `That session began in ${readHeader(to)?.cwd ?? 'another folder'}, and now belongs to ${environment.cwd}.`;
}

/** Drops half a record, or ends a whole one that lacks only its line break, so that the next starts on its own line. */
function mendLastLine(path: string): void {
  const bytes = readFileSync(path);
  const end = bytes.lastIndexOf(NEWLINE) + 1;
  if (end === bytes.length) return;
  try {
    JSON.parse(bytes.toString('utf8', end));
  } catch {
    return truncateSync(path, end);
  }
  appendFileSync(path, '\n');
}
