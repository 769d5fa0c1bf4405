import type { LanguageModelV3StreamPart as StreamPart, SharedV3ProviderMetadata as Metadata } from '@ai-sdk/provider';
import { messageOf, ModelError } from '@troupejs/core';
import type { AssistantPart, ModelEvent, ModelReply, ModelRequest, ToolCall } from '@troupejs/core';
import { wireName } from '../tools/wire-name.ts';
import { costOf } from './facts.ts';
import type { Price } from './protocol.ts';

interface Block {
  readonly type: 'text' | 'reasoning';
  text: string;
  metadata?: Metadata;
}

type Finish = Extract<StreamPart, { type: 'finish' }>;
type Called = Extract<StreamPart, { type: 'tool-call' }>;

const CUT = 'The output limit cut this call short. Make it again, with less in it.';

/** Gathers the SDK's stream into a reply. */
export class ReplyBuilder {
  private readonly parts: (Block | Called)[] = [];
  private readonly open = new Map<string, Block>();
  private readonly sources = new Map<string, string>();
  private end: Finish | undefined;

  constructor(private readonly request: ModelRequest) {}

  get reason(): string | undefined {
    return this.end?.finishReason.raw;
  }

  /** Returns what the user should see of this part at once. */
  add(part: StreamPart): ModelEvent | undefined {
    if (part.type === 'error') throw part.error;
    if (part.type === 'finish') this.end = part;
    if (part.type === 'tool-call' && !part.providerExecuted) this.parts.push(part);
    if (part.type === 'source' && part.sourceType === 'url') this.sources.set(part.url, part.title ?? 'Untitled');
    if (part.type === 'tool-result' && part.isError) {
      this.parts.push({ type: 'text', text: `${part.toolName} failed: ${JSON.stringify(part.result)}` });
    }
    const [, type, step] = /^(text|reasoning)-(start|delta|end)$/.exec(part.type) ?? [];
    if (!type || !('id' in part) || !('providerMetadata' in part || 'delta' in part || step === 'start'))
      return undefined;
    const block = this.blockFor(type as Block['type'], String(part.id), step === 'start');
    for (const [key, added] of Object.entries(('providerMetadata' in part && part.providerMetadata) || {})) {
      block.metadata = { ...block.metadata, [key]: { ...block.metadata?.[key], ...added } };
    }
    if (!('delta' in part) || !part.delta) return undefined;
    block.text += part.delta;
    return { type: 'delta', kind: block.type, text: part.delta };
  }

  build(price: Price | undefined): ModelReply {
    const { end, request } = this;
    // Most of the SDK's providers finish even a stream that broke off, but then they have no reason to give.
    if (!end || (end.finishReason.unified === 'other' && this.reason === undefined)) {
      throw new ModelError('transient', `The reply from ${request.model.name} was cut off before its end.`);
    }
    const { unified } = end.finishReason;
    if (unified === 'error' || this.reason === 'error') {
      throw new ModelError('transient', `${request.model.name} could not finish its reply (${this.reason}).`);
    }
    const stop = unified === 'length' ? 'length' : unified === 'content-filter' ? 'refusal' : 'end';
    const content = this.parts.map((part, index) =>
      this.toPart(part, stop === 'length' && index === this.parts.length - 1),
    );
    const sources = [...this.sources].map(([url, title]) => `- ${title}: ${url}`);
    if (sources.length > 0) content.push({ type: 'text', text: ['Sources:', ...sources].join('\n') });

    const { total: input = 0, cacheRead = 0, cacheWrite = 0 } = end.usage.inputTokens;
    const { total: output = 0 } = end.usage.outputTokens;
    const costUsd = price && input + output > 0 ? costOf({ input, output, cacheRead, cacheWrite }, price) : null;
    return { content, stop, usage: { input, output, cached: cacheRead }, costUsd };
  }

  private blockFor(type: Block['type'], id: string, isNew: boolean): Block {
    const known = this.open.get(`${type} ${id}`);
    if (known && !isNew) return known;
    const block: Block = { type, text: '' };
    this.open.set(`${type} ${id}`, block);
    this.parts.push(block);
    return block;
  }

  private toPart(part: Block | Called, isCut: boolean): AssistantPart {
    const metadata = part.type === 'tool-call' ? part.providerMetadata : part.metadata;
    const opaque = metadata && { opaque: { [this.request.model.provider.name]: metadata } };
    if (part.type !== 'tool-call') return { type: part.type, text: part.text, ...opaque };
    const name = this.request.tools.find((tool) => wireName(tool.name) === part.toolName)?.name ?? part.toolName;
    const input = isCut ? { input: {}, malformed: CUT } : parseArguments(part.input);
    return { type: 'tool-call', id: part.toolCallId, name, ...input, ...opaque };
  }
}

function parseArguments(text: string): Pick<ToolCall, 'input' | 'malformed'> {
  try {
    const input: unknown = JSON.parse(text.trim() || '{}', (_, value: unknown) =>
      typeof value === 'string' ? value.toWellFormed() : value,
    );
    const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
    return isObject ? { input } : { input: {}, malformed: 'They must be a JSON object.' };
  } catch (error) {
    return { input: {}, malformed: `They are not valid JSON: ${messageOf(error)}` };
  }
}
