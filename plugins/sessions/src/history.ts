import type { Message, ToolCall } from '@troupejs/core';
import { textOf, userMessage } from '@troupejs/kit/text';
import type { SessionRecord } from './records.ts';

type Result = Extract<Message, { role: 'tool' }>;

const CUT_SHORT =
  'Interrupted: Troupe stopped while this call ran. It was not run again, and may have taken effect in part. Check before you repeat it.';
const NEVER_RAN = 'Interrupted: Troupe stopped before this call ran.';

/** One conversation's messages as a provider accepts them: every call followed by one result, in the order of the calls. */
export function historyOf(records: readonly SessionRecord[]): Message[] {
  const history: Message[] = [];
  let calls: readonly ToolCall[] = [];
  const results = new Map<string, Result[]>();
  const started = new Set<string>();
  const strays: Message[] = [];

  const closeTurn = (): void => {
    for (const { id, name } of calls) {
      const content = [{ type: 'text', text: started.has(id) ? CUT_SHORT : NEVER_RAN }] as const;
      history.push(results.get(id)?.shift() ?? { role: 'tool', callId: id, name, content, isError: true });
    }
    history.push(...strays.splice(0));
    calls = [];
    results.clear();
    started.clear();
  };

  for (const record of records) {
    if (record.type === 'call') started.add(record.callId);
    if (record.type !== 'message') continue;
    const { message } = record;
    if (message.role !== 'tool') {
      closeTurn();
      history.push(message);
      if (message.role === 'assistant') calls = message.content.filter((part) => part.type === 'tool-call');
    } else if (calls.some(({ id }) => id === message.callId)) {
      // A list, because some providers give every call of a turn the same id.
      results.set(message.callId, [...(results.get(message.callId) ?? []), message]);
    } else strays.push(note(`The record of a call of ${message.name} was lost. Its result was:\n${textOf(message)}`));
  }
  closeTurn();
  return history[0]?.role === 'assistant' ? [note('The first message was lost.'), ...history] : history;
}

function note(text: string): Message {
  return userMessage(text, { sessions: 'repair' });
}
