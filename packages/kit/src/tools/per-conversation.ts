import type { Conversation } from '@troupejs/core';

/** State that each conversation gets for itself, made at first use. Release it with `conversation.onClose`. */
export function perConversation<T>(create: (conversation: Conversation) => T): (conversation: Conversation) => T {
  const states = new WeakMap<Conversation, T>();
  return (conversation) => {
    if (!states.has(conversation)) states.set(conversation, create(conversation));
    return states.get(conversation) as T;
  };
}
