import type { Conversation, Run, Slot } from '@troupejs/core';

/**
 * One plugin's own state in each conversation, made at first use. Release it with `conversation.onClose`.
 * State that several plugins share belongs under a named slot, in `conversation.state`.
 */
export function perConversation<T>(create: (conversation: Conversation) => T): (conversation: Conversation) => T {
  const slot = privateSlot<T>();
  return (conversation) => conversation.state(slot, () => create(conversation));
}

/** The same for each run. */
export function perRun<T>(create: (run: Run) => T): (run: Run) => T {
  const slot = privateSlot<T>();
  return (run) => run.state(slot, () => create(run));
}

function privateSlot<T>(): Slot<T> {
  return { name: 'private', token: Symbol('private') };
}
