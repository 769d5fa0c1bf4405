import type { Environment } from '@troupejs/core';
import type { EarlierSession, SavedSession } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { chooseSession } from './choose.ts';
import { historyOf } from './history.ts';
import { readSession, type SessionFile } from './read.ts';
import { contextTokensOf, subagentRuns } from './recollect.ts';
import { byConversation, type SessionRecord } from './records.ts';

export function readSaved(wanted: string | true, environment: Environment): SavedSession {
  const { id, path, updated, warnings } = chooseSession(wanted, environment);
  const file = readSession(path);
  return {
    ...earlierSessionOf(file, id, updated),
    id,
    runs: topRuns(file.records),
    warnings: [...warnings, ...file.warnings],
  };
}

export function earlierSessionOf({ header, records }: SessionFile, top: string, updated: Date): EarlierSession {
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

function topRuns(records: readonly SessionRecord[]): SavedSession['runs'] {
  const runs = new Map<string, { id: string; agent: string; prompt?: string }>();
  for (const record of records.filter(({ conversation }) => conversation === undefined)) {
    if (record.type === 'run') runs.set(record.run, { id: record.run, agent: record.agent });
    const run = runs.get(record.run);
    if (!run || record.type !== 'message') continue;
    if (record.message.role === 'user' && !record.message.meta) run.prompt ??= textOf(record.message);
  }
  return [...runs.values()];
}
