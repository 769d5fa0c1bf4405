import { appendFileSync, mkdirSync, readFileSync, renameSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment, Provision, RunOptions, Runtime } from '@troupejs/core';
import { earlierSessionSlot, type EarlierSession, type OpenedConversation } from '@troupejs/kit/contracts';
import { chooseSession } from './choose.ts';
import { historyOf } from './history.ts';
import { SessionLog } from './log.ts';
import { claim } from './lock.ts';
import { noteFolder } from './moves.ts';
import { sessionPath } from './place.ts';
import { readHeader, readSession, type SessionFile } from './read.ts';
import { contextTokensOf, subagentRuns } from './recollect.ts';
import { keepLog } from './recorder.ts';
import { byConversation, type SessionRecord } from './records.ts';
import { restoreOptions } from './restore-options.ts';

const NEWLINE = 0x0a;

export async function resume(
  runtime: Runtime,
  given: RunOptions,
  provide: readonly Provision[],
): Promise<OpenedConversation> {
  const { environment } = runtime;
  const found = chooseSession(given.resume ?? true, environment);
  const { id, updated } = found;
  const path = sessionPath(id, environment);
  const moved = found.path === path ? [] : [bringHere(found.path, path, environment)];
  const log = new SessionLog(path, runtime, { isNew: false });
  try {
    const file = readSession(path);
    const restored = await restoreOptions(file, given, runtime);
    mendLastLine(path);
    const earlier = earlierSessionOf(file, id, updated);
    const remember: Provision = (host) => host.add(earlierSessionSlot, () => earlier);
    const conversation = runtime.open({ id, messages: earlier.messages(id), provide: [...provide, remember] });
    keepLog(conversation, log);
    conversation.onClose(() => log.close());
    const warnings = [...found.warnings, ...moved, ...file.warnings, ...restored.warnings];
    return { conversation, options: restored.options, warnings };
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

function earlierSessionOf({ header, records }: SessionFile, top: string, updated: Date): EarlierSession {
  const groups = byConversation(records);
  const recordsOf = (id: string): readonly SessionRecord[] => groups.get(id === top ? undefined : id) ?? [];
  return {
    created: header ? new Date(header.created) : updated,
    costUsd: records.reduce((usd, record) => usd + (record.type === 'usage' ? (record.costUsd ?? 0) : 0), 0),
    contextTokens: contextTokensOf(recordsOf(top)),
    subagents: () => subagentRuns(records),
    messages: (conversation) => historyOf(recordsOf(conversation)),
    events: (conversation, name) =>
      recordsOf(conversation).flatMap((record) =>
        record.type === 'custom' && record.name === name ? [record.data] : [],
      ),
  };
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
