import type { PromptMessage } from '@troupejs/kit/ai-sdk';

export interface Block {
  readonly type: string;
  readonly text?: string;
  readonly [field: string]: unknown;
}

type Part<Role> = Extract<PromptMessage, { role: Role; content: unknown[] }>['content'][number];

/** One turn as blocks of the Messages API. */
export function blocksOf(turn: PromptMessage): Block[] {
  switch (turn.role) {
    case 'system':
      return [{ type: 'text', text: turn.content }];
    case 'user':
      return turn.content.map((part) => (part.type === 'text' ? { type: 'text', text: part.text } : imageOf(part)));
    case 'tool':
      return turn.content.flatMap(resultOf);
    case 'assistant':
      return withCallsLast(turn.content.flatMap(saidIn));
  }
}

function imageOf({ mediaType, data }: { readonly mediaType: string; readonly data: unknown }): Block {
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data } };
}

function resultOf(part: Part<'tool'>): Block[] {
  if (part.type !== 'tool-result') return [];
  const { output } = part;
  const content =
    output.type === 'content'
      ? output.value.map((each) => (each.type === 'image-data' ? imageOf(each) : each))
      : 'value' in output && output.value;
  const isError = output.type === 'error-text' || undefined;
  return [{ type: 'tool_result', tool_use_id: part.toolCallId, content, is_error: isError }];
}

function saidIn(part: Part<'assistant'>): Block[] {
  const { signature, redactedData, caller } = part.providerOptions?.anthropic ?? {};
  if (part.type === 'text') return [{ type: 'text', text: part.text }];
  if (part.type === 'tool-call')
    return [{ type: 'tool_use', id: part.toolCallId, name: part.toolName, input: part.input, caller }];
  // The service takes reasoning back only with its proof.
  if (part.type === 'reasoning' && signature !== undefined)
    return [{ type: 'thinking', thinking: part.text, signature }];
  return redactedData === undefined ? [] : [{ type: 'redacted_thinking', data: redactedData }];
}

/** The service refuses text after a call. Nothing moves past a thinking block, whose place is signed. */
function withCallsLast(blocks: readonly Block[]): Block[] {
  const ordered: Block[] = [];
  const calls: Block[] = [];
  for (const block of blocks) {
    if (block.type.endsWith('thinking')) ordered.push(...calls.splice(0));
    (block.type === 'tool_use' ? calls : ordered).push(block);
  }
  return [...ordered, ...calls];
}
