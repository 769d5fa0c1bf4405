import { createHash } from 'node:crypto';
import type { PromptMessage } from '@troupejs/kit/ai-sdk';
import { joinPieces, type Reasoning } from './reasoning.ts';

/** What some services want of a history, and others refuse. */
export interface Dialect {
  /** Each assistant turn has the field for reasoning, even one that had none. */
  readonly wantsReasoning: boolean;
  /** Call ids are nine letters and digits, as for Mistral. */
  readonly wantsShortIds: boolean;
}

type Content<Role> = Extract<PromptMessage, { role: Role }>['content'];

/** One turn as messages of Chat Completions. */
export function messagesOf(turn: PromptMessage, dialect: Dialect): object[] {
  switch (turn.role) {
    case 'system':
      return [{ role: 'system', content: turn.content }];
    case 'user':
      return [{ role: 'user', content: userContent(turn.content) }];
    case 'assistant':
      return [assistantMessage(turn.content, dialect)];
    case 'tool':
      return turn.content.flatMap((part) =>
        part.type === 'tool-result' && 'value' in part.output
          ? { role: 'tool', tool_call_id: idFor(part.toolCallId, dialect), content: part.output.value }
          : [],
      );
  }
}

function userContent(parts: Content<'user'>): string | object[] {
  const [first] = parts;
  if (parts.length === 1 && first?.type === 'text') return first.text;
  return parts.map((part) =>
    part.type === 'text'
      ? { type: 'text', text: part.text }
      : { type: 'image_url', image_url: { url: `data:${part.mediaType};base64,${part.data as string}` } },
  );
}

function assistantMessage(parts: Content<'assistant'>, dialect: Dialect): object {
  const textOf = (type: 'text' | 'reasoning'): string =>
    parts.map((part) => (part.type === type ? part.text : '')).join('');
  const calls = parts
    .filter((part) => part.type === 'tool-call')
    .map(({ toolCallId, toolName, input, providerOptions }) => {
      const signature = providerOptions?.compatible?.thoughtSignature;
      return {
        id: idFor(toolCallId, dialect),
        type: 'function',
        function: { name: toolName, arguments: JSON.stringify(input) },
        extra_content: signature && { google: { thought_signature: signature } },
      };
    });
  const [text, reasoning] = [textOf('text'), textOf('reasoning')];
  const { field, details }: Reasoning = parts.at(-1)?.providerOptions?.reasoning ?? {};
  return {
    role: 'assistant',
    content: calls.length > 0 ? text || null : text,
    reasoning_content: dialect.wantsReasoning || (reasoning && !field) ? reasoning : undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
    reasoning: field && reasoning,
    // A session that an earlier version saved holds them in pieces.
    reasoning_details: details && joinPieces(details),
  };
}

function idFor(id: string, { wantsShortIds }: Dialect): string {
  const fits = !wantsShortIds || /^[a-z\d]{9}$/i.test(id);
  return fits ? id : createHash('sha256').update(id).digest('hex').slice(0, 9);
}
