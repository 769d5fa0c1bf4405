import type { ToolCall as ShownCall, ToolCallContent, ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import type { Effect, FileChange, ToolCall, ToolResult } from '@troupejs/core';
import { codeBlock, describeCall, oneLine } from '@troupejs/kit/text';

const SEARCHES = new Set(['grep', 'glob', 'find_path', 'web_search']);

/** By what a call touches, the most telling first. */
const KINDS: readonly (readonly [Effect['type'], ToolKind])[] = [
  ['execute', 'execute'],
  ['write', 'edit'],
  ['network', 'fetch'],
  ['read', 'read'],
  ['delegate', 'think'],
];

/** `subagent` names the caller, when it is not the top-level agent. */
export function announced(toolCallId: string, call: ToolCall, subagent?: string): ShownCall {
  const title = subagent === undefined ? describeCall(call) : `${oneLine(subagent)}: ${describeCall(call)}`;
  return { toolCallId, title, status: 'pending', rawInput: call.input };
}

/** What is known once a call has been traced to its canonical tool. */
export function classified(tool: string, effects: readonly Effect[]): Pick<ToolCallUpdate, 'kind' | 'locations'> {
  const locations = effects.flatMap((effect) => ('path' in effect ? { path: effect.path } : []));
  if (SEARCHES.has(tool)) return { kind: 'search', locations };
  if (tool === 'delete') return { kind: 'delete', locations };
  return { kind: KINDS.find(([type]) => effects.some((each) => each.type === type))?.[1] ?? 'other', locations };
}

export function ended(toolCallId: string, { content, isError, changes = [] }: ToolResult): ToolCallUpdate {
  const output = content.map((part): ToolCallContent =>
    part.type === 'text'
      ? verbatim(part.text)
      : { type: 'content', content: { type: 'image', mimeType: part.mediaType, data: part.data } },
  );
  return { toolCallId, status: isError ? 'failed' : 'completed', content: [...changes.map(diff), ...output] };
}

export function diff({ path, before, after }: FileChange): ToolCallContent {
  return { type: 'diff', path, oldText: before ?? null, newText: after ?? '' };
}

/** Editors render text as Markdown, in which a command or a file could hide part of itself or load an image. */
export function verbatim(text: string): ToolCallContent {
  return { type: 'content', content: { type: 'text', text: codeBlock(text) } };
}
