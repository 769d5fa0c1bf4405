import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { TroupeError, type RunOptions, type Runtime } from '@troupejs/core';
import type { Found } from './find.ts';
import { SessionLog } from './log.ts';
import { noteFolder } from './moves.ts';
import { sessionPath } from './place.ts';
import { readSession } from './read.ts';
import { FORMAT_VERSION, type Header, type SessionRecord } from './records.ts';
import { restoreOptions } from './restore-options.ts';
import type { TakenSession } from './resume.ts';

/** Copies a session, or its first part, to a new one. The original is only read, so it may be open elsewhere. */
export async function fork(found: Found, given: RunOptions, runtime: Runtime): Promise<TakenSession> {
  const { environment } = runtime;
  const original = readSession(found.path);
  const { options, warnings } = await restoreOptions(original, given, runtime);
  const records = typeof given.fork === 'object' ? before(given.fork.before, original.records) : original.records;
  const header: Header = {
    type: 'session',
    version: FORMAT_VERSION,
    id: given.sessionId ?? randomUUID(),
    cwd: environment.cwd,
    folder: noteFolder(environment),
    created: original.header?.created ?? found.updated.toISOString(),
    title: original.header?.title ?? '',
    agent: original.header?.agent ?? 'unknown',
    forkOf: found.id,
  };
  const log = new SessionLog(sessionPath(header.id, environment), runtime, { isNew: true });
  try {
    for (const record of [header, ...records]) log.write(record);
  } catch (error) {
    // Half a copy must not pass for the latest session.
    rmSync(log.path, { force: true });
    log.close();
    throw error;
  }
  const file = { header, records, warnings: [] };
  return { id: header.id, log, file, options, warnings: [...original.warnings, ...warnings] };
}

function before(run: string, records: readonly SessionRecord[]): readonly SessionRecord[] {
  const start = records.findIndex((record) => record.type === 'run' && record.run === run && !record.parent);
  if (start < 0) throw new TroupeError('bad-session', `That session has no top-level run "${run}" to branch before.`);
  return records.slice(0, start);
}
