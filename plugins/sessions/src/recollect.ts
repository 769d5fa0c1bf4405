import { statSync } from 'node:fs';
import type { EarlierRun, SessionSummary } from '@troupejs/kit/contracts';
import { oneLine, textOf } from '@troupejs/kit/text';
import { historyOf } from './history.ts';
import { readSession } from './read.ts';
import type { SessionRecord } from './records.ts';

const LARGEST_PREVIEWED = 5 * 1024 * 1024;

/** What tells a session from its like in a list. A file that is large or unreadable goes without, until it is chosen. */
export function previewOf(path: string): Pick<SessionSummary, 'lastMessage' | 'length' | 'branch'> {
  try {
    if (statSync(path).size > LARGEST_PREVIEWED) return {};
    const messages = historyOf(readSession(path).records.filter(({ conversation }) => conversation === undefined));
    const spoken = messages.filter((each) =>
      each.role === 'user' ? !each.meta : each.role === 'assistant' && textOf(each),
    );
    const notes = messages.flatMap((each) => (each.role === 'user' && each.meta?.situation) || []);
    const { branch } = (notes as { branch?: unknown }[]).findLast((note) => note.branch) ?? {};
    return {
      lastMessage: oneLine(textOf(spoken.at(-1) ?? { content: '' }), 200),
      length: spoken.length,
      branch: typeof branch === 'string' ? branch : undefined,
    };
  } catch {
    return {};
  }
}

export function subagentRuns(records: readonly SessionRecord[]): EarlierRun[] {
  const byRun = new Map<string, SessionRecord[]>();
  for (const record of records) {
    if (record.conversation !== undefined && !byRun.get(record.run)?.push(record)) byRun.set(record.run, [record]);
  }
  return [...byRun].flatMap(([id, own]) => {
    const { parent, agent = '', model = '' } = own.find((record) => record.type === 'run') ?? {};
    const { receipt } = own.find((record) => record.type === 'end') ?? {};
    return parent === undefined ? [] : { id, parent, agent, model, receipt, messages: historyOf(own) };
  });
}

/** From one conversation's records. An answer or a summary comes right after the count of its request. */
export function contextTokensOf(records: readonly SessionRecord[]): number | undefined {
  const last = records.findLastIndex(
    (record) =>
      record.type === 'message' &&
      (record.message.role === 'user' ? record.message.meta?.summary : record.message.role === 'assistant'),
  );
  const { usage } = records.slice(0, Math.max(0, last)).findLast((record) => record.type === 'usage') ?? {};
  const record = records[last];
  const isSummary = record?.type === 'message' && record.message.role === 'user';
  return usage && (isSummary ? 0 : usage.input) + usage.output;
}
