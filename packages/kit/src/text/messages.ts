import type { AssistantPart, ContentPart, Message } from '@troupejs/core';

/** The text parts of a message, a prompt or a result, without reasoning, calls or images. */
export function textOf({ content }: { readonly content: string | readonly (ContentPart | AssistantPart)[] }): string {
  if (typeof content === 'string') return content;
  return content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
}

export function userMessage(text: string, meta?: Readonly<Record<string, unknown>>): Message {
  return { role: 'user', content: [{ type: 'text', text }], meta };
}
