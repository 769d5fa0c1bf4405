import type { Message } from '@troupejs/core';

const STUB = '[This output was cleared to make room. Make the call again if you need it.]';

/** So that a message is the same object in every request, which providers' caches of their conversions go by. */
const thinned = new WeakMap<Message, Message>();

/** The history keeps everything. A model sees it from the latest summary on, less the output that has been cleared. */
export function inView(history: readonly Message[]): readonly Message[] {
  let view: Message[] = [];
  for (const message of sinceSummary(history)) {
    const cleared = message.role === 'user' ? message.meta?.cleared : undefined;
    if (Array.isArray(cleared)) view = without(cleared as number[], view);
    else view.push(message);
  }
  return view;
}

export function sinceSummary(history: readonly Message[]): readonly Message[] {
  const start = history.findLastIndex((message) => message.role === 'user' && message.meta?.summary);
  return start > 0 ? history.slice(start) : history;
}

/** `cleared` are places among the results. Reasoning after the first of them goes too, since it was signed over them. */
export function without(cleared: readonly number[], messages: readonly Message[]): Message[] {
  const results = messages.filter(({ role }) => role === 'tool');
  const gone = new Set(cleared.map((place) => results[place]));
  const first = messages.findIndex((message) => gone.has(message));
  return messages.map((message, index) => {
    const isChanged = gone.has(message) || (message.role === 'assistant' && first >= 0 && index > first);
    if (isChanged && !thinned.has(message)) thinned.set(message, thin(message));
    return isChanged ? (thinned.get(message) as Message) : message;
  });
}

function thin(message: Message): Message {
  if (message.role !== 'assistant') return { ...message, content: [{ type: 'text', text: STUB }] };
  return { ...message, content: message.content.filter(({ type }) => type !== 'reasoning') };
}
