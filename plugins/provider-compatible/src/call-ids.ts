import { createHash } from 'node:crypto';
import type { PromptMessage } from '@troupejs/kit/ai-sdk';

/** Mistral takes only ids of nine letters and digits. */
export function withShortIds(message: PromptMessage): PromptMessage {
  if (message.role === 'system' || message.role === 'user') return message;
  const content = message.content.map((part) =>
    'toolCallId' in part ? { ...part, toolCallId: shorten(part.toolCallId) } : part,
  );
  return { ...message, content } as PromptMessage;
}

function shorten(id: string): string {
  return /^[a-z\d]{9}$/i.test(id) ? id : createHash('sha256').update(id).digest('hex').slice(0, 9);
}
