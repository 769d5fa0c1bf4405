import type { AssistantPart, ModelReply } from '@troupejs/core';
import type { Call, JsonObject } from '@troupejs/kit/ai-sdk';

/** How a server sent its reasoning, which is how it expects it back. */
export type Reasoning = {
  /** Omitted: `reasoning_content`. */
  field?: 'reasoning';
  /** OpenRouter's record of it, with the signatures of the vendor behind. */
  details?: JsonObject[];
};

const THINK_TAGS = /^\s*<think>([\s\S]*?)<\/think>\s*/;

/** Stores the form of the reasoning on the reply's last part, and parts any `<think>` tags from the answer. */
export function keepReasoning(reply: ModelReply, reasoning: Reasoning, { request }: Call): ModelReply {
  const content = reply.content.flatMap((part, index): AssistantPart[] => {
    const tags = index === 0 && part.type === 'text' && THINK_TAGS.exec(part.text);
    if (!tags) return [part];
    return [
      { type: 'reasoning', text: tags[1] ?? '' },
      { type: 'text', text: part.text.slice(tags[0].length) },
    ];
  });
  const index = content.findLastIndex(
    (part) => part.type === 'tool-call' || (part.type === 'text' && part.text.trim()),
  );
  const last = content[index];
  if (!last || Object.keys(reasoning).length === 0) return { ...reply, content };
  const { name } = request.model.provider;
  const opaque = { [name]: { ...(last.opaque?.[name] as object | undefined), reasoning } };
  return { ...reply, content: content.with(index, { ...last, opaque }) };
}

const TEXT_FIELDS: Readonly<Record<string, string>> = { 'reasoning.text': 'text', 'reasoning.summary': 'summary' };

/** A block streams in many pieces, with its signature in the last, and the signature fits only the whole. */
export function joinPieces(pieces: readonly JsonObject[]): JsonObject[] {
  const blocks: JsonObject[] = [];
  for (const piece of pieces) {
    const last = blocks.at(-1);
    const field = typeof piece.type === 'string' ? TEXT_FIELDS[piece.type] : undefined;
    const isEnded = last?.signature && piece[field ?? ''];
    if (!field || !last || last.type !== piece.type || last.index !== piece.index || isEnded) {
      blocks.push({ ...piece });
      continue;
    }
    const text = [last[field], piece[field]].filter((each) => typeof each === 'string').join('');
    Object.assign(last, Object.fromEntries(Object.entries(piece).filter(([, value]) => value)), { [field]: text });
  }
  return blocks;
}
