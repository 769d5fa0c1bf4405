import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import type { Provision, RunOptions, Runtime } from '@troupejs/core';
import { earlierSessionSlot, type EarlierSession, type OpenedConversation } from '@troupejs/kit/contracts';
import { findSession } from './find.ts';
import { historyOf } from './history.ts';
import { SessionLog } from './log.ts';
import { readSession, type SessionFile } from './read.ts';
import { keepLog } from './recorder.ts';
import { restoreOptions } from './restore-options.ts';

const NEWLINE = 0x0a;

export async function resume(
  runtime: Runtime,
  given: RunOptions,
  provide: readonly Provision[],
): Promise<OpenedConversation> {
  const { id, path, updated } = await findSession(given.resume ?? true, runtime.environment);
  const log = new SessionLog(path, runtime, { isNew: false });
  try {
    const file = await readSession(path);
    const restored = await restoreOptions(file, given, runtime);
    mendLastLine(path);
    const earlier = earlierSessionOf(file, id, updated);
    const remember: Provision = (host) => host.add(earlierSessionSlot, () => earlier);
    const conversation = runtime.open({ id, messages: earlier.messages(id), provide: [...provide, remember] });
    keepLog(conversation, log);
    conversation.onClose(() => log.close());
    return { conversation, options: restored.options, warnings: [...file.warnings, ...restored.warnings] };
  } catch (error) {
    log.close();
    throw error;
  }
}

function earlierSessionOf({ header, records }: SessionFile, top: string, updated: Date): EarlierSession {
  const keyOf = (conversation: string): string | undefined => (conversation === top ? undefined : conversation);
  return {
    created: header ? new Date(header.created) : updated,
    costUsd: records.reduce((usd, record) => usd + (record.type === 'usage' ? (record.costUsd ?? 0) : 0), 0),
    messages: (conversation) => historyOf(records, keyOf(conversation)),
    events: (conversation, name) =>
      records.flatMap((record) =>
        record.type === 'custom' && record.name === name && record.conversation === keyOf(conversation)
          ? [record.data]
          : [],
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
