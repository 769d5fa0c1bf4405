import type { LanguageModelV3ToolResultOutput, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { AssistantPart, ContentPart, Message, Model, ModelRequest } from '@troupejs/core';
import { textOf } from '../text/messages.ts';
import { wireName, withDigest } from '../tools/wire-name.ts';
import type { PromptMessage } from './protocol.ts';

type Content<Role> = Extract<PromptMessage, { role: Role }>['content'];
type Turn = Exclude<PromptMessage, { role: 'system' }>;
type Image = Extract<ContentPart, { type: 'image' }>;

export interface PromptRules {
  readonly imagesInResults: boolean;
  /** The index of the first message whose reasoning the service may still accept. */
  readonly replayFrom: number;
}

/** What the last request of a conversation was converted to, under the history's first message. */
const drafts = new WeakMap<Message, PromptDraft>();

/** The history as the SDK takes it. A message always converts the same way, so that the cached prefix holds. */
export function toPrompt({ system, messages, model }: ModelRequest, rules: PromptRules): PromptMessage[] {
  const [first] = messages;
  const terms = JSON.stringify([model.name, rules]);
  const earlier = first && drafts.get(first);
  const draft = earlier?.leadsTo(messages, terms) ? earlier : new PromptDraft(model, rules, terms);
  if (first) drafts.set(first, draft);
  const prompt = draft.extend(messages);
  return system.trim() ? [{ role: 'system', content: system.toWellFormed() }, ...prompt] : [...prompt];
}

/** A history converted so far, so that a turn costs what it adds and not what came before. */
class PromptDraft {
  private readonly prompt: Turn[] = [];
  private readonly ids = new Map<string, string>();
  private converted: readonly Message[] = [];
  private displaced: Image[] = [];

  constructor(
    private readonly model: Model,
    private readonly rules: PromptRules,
    private readonly terms: string,
  ) {}

  /** Where a run of results ends decides where its images go, so one that has grown is converted afresh. */
  leadsTo(messages: readonly Message[], terms: string): boolean {
    const { converted } = this;
    const isSplit = converted.at(-1)?.role === 'tool' && messages[converted.length]?.role === 'tool';
    return terms === this.terms && !isSplit && converted.every((message, index) => message === messages[index]);
  }

  extend(messages: readonly Message[]): readonly Turn[] {
    for (let index = this.converted.length; index < messages.length; index++) {
      const message = messages[index] as Message;
      if (message.role === 'assistant') this.addReply(message, index);
      else this.addInput(message, messages[index + 1]);
    }
    this.converted = [...messages];
    return this.prompt;
  }

  private addReply(message: Extract<Message, { role: 'assistant' }>, index: number): void {
    const { ids, model } = this;
    const isOwn = message.model === model.name;
    for (const { id } of message.content.filter((part) => part.type === 'tool-call')) {
      // Some servers number their calls afresh in each turn, and others refuse an id that they have seen.
      const fits = isOwn || (/^[\w-]{1,64}$/.test(id) && !ids.has(id));
      ids.set(id, fits ? id : withDigest('call', `${index} ${id}`));
    }
    const replayTo = isOwn && index >= this.rules.replayFrom ? model.provider.name : undefined;
    this.append({ role: 'assistant', content: toAssistantContent(message.content, ids, replayTo) });
  }

  private addInput(message: Exclude<Message, { role: 'assistant' }>, next?: Message): void {
    const { content } = message;
    if (message.role === 'user') return this.append({ role: 'user', content: toUserContent(content) });
    const inline = this.rules.imagesInResults && !message.isError;
    const output = toOutput(message, inline);
    const [toolCallId, toolName] = [this.ids.get(message.callId) ?? message.callId, wireName(message.name)];
    this.append({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] });
    if (!inline) this.displaced.push(...content.filter(isImage));
    if (this.displaced.length === 0 || next?.role === 'tool') return;
    const caption: ContentPart = { type: 'text', text: 'The images from those results:' };
    this.append({ role: 'user', content: toUserContent([caption, ...this.displaced]) });
    this.displaced = [];
  }

  /** Services refuse an empty message, and many refuse two of one role in a row. What was handed out is not changed. */
  private append(turn: Turn): void {
    const last = this.prompt.at(-1);
    if (last?.role === turn.role)
      this.prompt.splice(-1, 1, { ...last, content: [...last.content, ...turn.content] } as Turn);
    else if (turn.content.length > 0) this.prompt.push(turn);
  }
}

export function isImage(part: ContentPart | AssistantPart): part is Image {
  return part.type === 'image';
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
