import type { LanguageModelV3ToolResultOutput, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { AssistantPart, ContentPart, Message, ModelRequest } from '@troupejs/core';
import { textOf } from '../text/messages.ts';
import { wireName, withDigest } from '../tools/wire-name.ts';
import type { PromptMessage } from './protocol.ts';

type Content<Role> = Extract<PromptMessage, { role: Role }>['content'];
type Image = Extract<ContentPart, { type: 'image' }>;

export interface PromptRules {
  readonly imagesInResults: boolean;
  /** The index of the first message whose images, and whose reasoning, the service may still accept. */
  readonly imagesFrom: number;
  readonly replayFrom: number;
}

const REFUSED_IMAGE: ContentPart = { type: 'text', text: '[An image that this model does not accept.]' };

/** The history as the SDK takes it. A message always converts the same way, so that the cached prefix holds. */
export function toPrompt({ system, messages, model }: ModelRequest, rules: PromptRules): PromptMessage[] {
  const prompt: PromptMessage[] = system.trim() ? [{ role: 'system', content: system.toWellFormed() }] : [];
  const ids = new Map<string, string>();
  let displaced: Image[] = [];

  for (const [index, message] of messages.entries()) {
    if (message.role === 'assistant') {
      const isOwn = message.model === model.name;
      for (const { id } of message.content.filter((part) => part.type === 'tool-call')) {
        // Some servers number their calls afresh in each turn, and others refuse an id that they have seen.
        const fits = isOwn || (/^[\w-]{1,64}$/.test(id) && !ids.has(id));
        ids.set(id, fits ? id : withDigest('call', `${index} ${id}`));
      }
      const replayTo = isOwn && index >= rules.replayFrom ? model.provider.name : undefined;
      append(prompt, { role: 'assistant', content: toAssistantContent(message.content, ids, replayTo) });
      continue;
    }
    const content = message.content.map((part) => (isImage(part) && index < rules.imagesFrom ? REFUSED_IMAGE : part));
    if (message.role === 'user') {
      append(prompt, { role: 'user', content: toUserContent(content) });
      continue;
    }
    const inline = rules.imagesInResults && !message.isError;
    const output = toOutput({ ...message, content }, inline);
    const [toolCallId, toolName] = [ids.get(message.callId) ?? message.callId, wireName(message.name)];
    append(prompt, { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] });
    if (!inline) displaced.push(...content.filter(isImage));
    if (displaced.length === 0 || messages[index + 1]?.role === 'tool') continue;
    const caption: ContentPart = { type: 'text', text: 'The images from those results:' };
    append(prompt, { role: 'user', content: toUserContent([caption, ...displaced]) });
    displaced = [];
  }
  return prompt;
}

export function isImage(part: ContentPart | AssistantPart): part is Image {
  return part.type === 'image';
}

/** Services refuse an empty message, and many refuse two of one role in a row. */
function append(prompt: PromptMessage[], message: Exclude<PromptMessage, { role: 'system' }>): void {
  const last = prompt.at(-1);
  if (last?.role === message.role) (last.content as unknown[]).push(...message.content);
  else if (message.content.length > 0) prompt.push(message);
}

function toUserContent(content: readonly ContentPart[]): Content<'user'> {
  const parts = content.flatMap((part): Content<'user'> => {
    if (isImage(part)) return [{ type: 'file', mediaType: part.mediaType, data: part.data }];
    return part.text.trim() ? [{ type: 'text', text: part.text.toWellFormed() }] : [];
  });
  return parts.length > 0 ? parts : [{ type: 'text', text: '(empty)' }];
}

function toAssistantContent(
  content: readonly AssistantPart[],
  ids: ReadonlyMap<string, string>,
  replayTo: string | undefined,
): Content<'assistant'> {
  const parts = content.flatMap((part): Content<'assistant'> => {
    const providerOptions = replayTo ? (part.opaque?.[replayTo] as SharedV3ProviderOptions | undefined) : undefined;
    if (part.type === 'tool-call') {
      const [toolCallId, toolName] = [ids.get(part.id) ?? part.id, wireName(part.name)];
      return [{ type: 'tool-call', toolCallId, toolName, input: part.input, providerOptions }];
    }
    const isKept = part.type === 'reasoning' ? replayTo !== undefined : part.text.trim() !== '';
    return isKept ? [{ type: part.type, text: part.text.toWellFormed(), providerOptions }] : [];
  });
  // Reasoning is accepted only together with what it led to.
  return parts.slice(0, parts.findLastIndex((part) => part.type !== 'reasoning') + 1);
}

function toOutput(result: Extract<Message, { role: 'tool' }>, inline: boolean): LanguageModelV3ToolResultOutput {
  const images = result.content.filter(isImage);
  const said = textOf(result).toWellFormed();
  const text = said.trim() ? said : images.length > 0 ? '(The image follows.)' : '(no output)';
  if (!inline || images.length === 0) return { type: result.isError ? 'error-text' : 'text', value: text };
  const pictures = images.map(({ data, mediaType }) => ({ type: 'image-data' as const, data, mediaType }));
  return { type: 'content', value: [{ type: 'text', text }, ...pictures] };
}
