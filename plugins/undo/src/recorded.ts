import type { Conversation, Run } from '@troupejs/core';
import { earlierSessionSlot, type EarlierSession } from '@troupejs/kit/contracts';
import { perConversation } from '@troupejs/kit/tools';

const EVENT = 'undo';

/** A message of the user's that has a journal. This much is saved with the session, so a fork has it too. */
export interface Recorded {
  readonly journal: string;
  /** The top-level run that answered it. */
  readonly run: string;
  readonly title: string;
}

/** Oldest first. */
export const recordedIn: (conversation: Conversation) => Recorded[] = perConversation(({ id, services }) => {
  const earlier = services.find(earlierSessionSlot);
  return earlier ? recordedEarlier(earlier, id) : [];
});

export function recordedEarlier(session: EarlierSession, id: string): Recorded[] {
  return session.events(id, EVENT).filter(isRecorded);
}

export function putOnRecord(root: Run, recorded: Recorded): void {
  recordedIn(root.conversation).push(recorded);
  root.emit({ type: 'custom', name: EVENT, data: recorded });
}

/** A damaged record may hold anything, and the journal's name becomes a path. */
function isRecorded(data: unknown): data is Recorded {
  const { journal, run, title } = Object(data) as Record<string, unknown>;
  return [journal, run, title].every((value) => typeof value === 'string') && /^[\w-]+$/.test(String(journal));
}
