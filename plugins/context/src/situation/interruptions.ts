import { phases, type Message, type Middleware } from '@troupejs/core';

const MARK = '\n\n[Interrupted here. Go on with this only if the next message asks for it.]';

/** So that a message is the same object in every request, which providers' caches of their conversions go by. */
const marked = new WeakMap<Message, Message>();

/** Shows the model where an answer was cut short, and hides a message that the user took back before any answer. */
export const interruptions: Middleware = {
  name: 'interruptions',
  order: phases.send,
  model(request, _, next) {
    const messages: Message[] = [];
    for (const message of request.messages) {
      if (message.role === 'user' && message.meta?.withdrawn && withdraw(messages)) continue;
      messages.push(message.role === 'assistant' && message.interrupted ? withMark(message) : message);
    }
    return next({ ...request, messages });
  },
};

function withMark(message: Extract<Message, { role: 'assistant' }>): Message {
  const known = marked.get(message) ?? { ...message, content: [...message.content, { type: 'text', text: MARK }] };
  marked.set(message, known);
  return known;
}

/** Takes out the last thing that the user said, with its attachments. `false` when a summary has taken its place. */
function withdraw(messages: Message[]): boolean {
  const start = messages.findLastIndex((message) => message.role !== 'user' || !message.meta);
  if (messages[start]?.role !== 'user') return false;
  const [, ...later] = messages.splice(start);
  messages.push(
    ...later.filter((message) => message.role === 'user' && !message.meta?.attachments && !message.meta?.plan),
  );
  return true;
}
