import { phases, type Message, type Middleware, type Run } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import { perConversation } from '@troupejs/kit/tools';

const LONGEST_WISH = 4000;
const MOST_CHARACTERS = 24_000;

/** `after` is how long the history was when the user answered. */
const answers = perConversation((): { readonly after: number; readonly text: string }[] => []);

/** Keeps what the user answers to agents' questions, which the history holds only as the output of a tool. */
export const listening: Middleware = {
  name: 'user-answers',
  order: phases.record,
  async perform({ tool }, { root: { conversation } }, next) {
    const result = await next();
    if (tool.name === 'ask_user' && !tool.mcp && !result.isError) {
      const text = `(The agent wrote the question, and the user the answer.) ${textOf(result)}`;
      answers(conversation).push({ after: conversation.messages.length, text });
    }
    return result;
  },
};

/** What the user has said in the conversation, oldest first. When that is too much, the oldest is left out. */
export function wishesOf({ root: { conversation } }: Run): string[] {
  const all = conversation.messages.flatMap((message, index) => [
    ...(message.role === 'user' && !message.meta && !isWithdrawn(conversation.messages, index)
      ? [textOf(message)]
      : []),
    ...answers(conversation).flatMap(({ after, text }) => (after === index + 1 ? text : [])),
  ]);
  const wishes = all.map(abridged);
  let room = MOST_CHARACTERS;
  return wishes.slice(wishes.findLastIndex(({ length }) => (room -= length) < 0) + 1);
}

/** After a long paste, the order is often at the end. */
function abridged(text: string): string {
  return text.length > LONGEST_WISH ? `${text.slice(0, LONGEST_WISH / 2)} […] ${text.slice(-LONGEST_WISH / 2)}` : text;
}

/** Whether the user took a message back, which a note among those that follow it says. */
function isWithdrawn(messages: readonly Message[], index: number): boolean {
  const next = messages[index + 1];
  return (
    next?.role === 'user' &&
    next.meta !== undefined &&
    (next.meta.withdrawn === true || isWithdrawn(messages, index + 1))
  );
}
