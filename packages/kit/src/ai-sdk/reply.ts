import type { LanguageModelV3StreamPart as StreamPart, SharedV3ProviderMetadata as Metadata } from '@ai-sdk/provider';
import { messageOf, ModelError } from '@troupejs/core';
import type { AssistantPart, ModelEvent, ModelReply, ModelRequest, ToolCall, ToolSpec } from '@troupejs/core';
import { isObject } from '../tools/schemas.ts';
import { wireName } from '../tools/wire-name.ts';
import { costOf } from './facts.ts';
import { withOwnNames } from './property-names.ts';
import type { Price, Tokens } from './protocol.ts';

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
  /** The name of each call whose arguments are arriving, by its id. */
  private readonly arriving = new Map<string, string>();
  private end: Finish | undefined;
  private counted: Tokens | undefined;

  constructor(
    private readonly request: ModelRequest,
    private readonly price: Price | undefined,
  ) {}

  get reason(): string | undefined {
    return this.end?.finishReason.raw;
  }

  /** Passes on the service's count of tokens, when it is a new one. */
  *count(tokens: Tokens | undefined): Iterable<ModelEvent> {
    if (!tokens || tokens === this.counted || this.end) return;
    this.counted = tokens;
    yield { type: 'usage', ...this.spending(tokens) };
  }

  /** Gives what the run should know of this part at once. */
  *add(part: StreamPart): Iterable<ModelEvent> {
    if (part.type === 'error') throw part.error;
    if (part.type === 'finish') {
      // A reply that turns out to be unusable was paid for all the same.
      if (part.usage.inputTokens.total) yield* this.count(tokensOf(part));
      this.end = part;
    }
    if (part.type === 'tool-input-start' && !part.providerExecuted) {
      this.arriving.set(part.id, this.toolNamed(part.toolName)?.name ?? part.toolName);
    }
    if (part.type === 'tool-input-delta' && part.delta) {
      const name = this.arriving.get(part.id);
      if (name !== undefined) yield { type: 'call-delta', id: part.id, name, text: part.delta };
    }
    if (part.type === 'tool-call' && !part.providerExecuted) this.parts.push(part);
    if (part.type === 'source' && part.sourceType === 'url') this.sources.set(part.url, part.title ?? 'Untitled');
    if (part.type === 'tool-result' && part.isError) {
      this.parts.push({ type: 'text', text: `${part.toolName} failed: ${JSON.stringify(part.result)}` });
    }
    const [, type, step] = /^(text|reasoning)-(start|delta|end)$/.exec(part.type) ?? [];
    if (!type || !('id' in part) || !('providerMetadata' in part || 'delta' in part || step === 'start')) return;
    const block = this.blockFor(type as Block['type'], String(part.id), step === 'start');
    for (const [key, added] of Object.entries(('providerMetadata' in part && part.providerMetadata) || {})) {
      block.metadata = { ...block.metadata, [key]: { ...block.metadata?.[key], ...added } };
    }
    if (!('delta' in part) || !part.delta) return;
    block.text += part.delta;
    yield { type: 'delta', kind: block.type, text: part.delta };
  }

  build(): ModelReply {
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
    return { content, stop, ...this.spending(tokensOf(end)) };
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
    const tool = this.toolNamed(part.toolName);
    const parsed = isCut ? { input: {}, malformed: CUT } : parseArguments(part.input);
    const input = tool ? withOwnNames(parsed.input, tool.parameters) : parsed.input;
    return { type: 'tool-call', id: part.toolCallId, name: tool?.name ?? part.toolName, ...parsed, input, ...opaque };
  }

  private toolNamed(onWire: string): ToolSpec | undefined {
    return this.request.tools.find(({ name }) => wireName(name) === onWire);
  }

  private spending(tokens: Tokens): Pick<ModelReply, 'usage' | 'costUsd'> {
    const { input, output, cacheRead: cached } = tokens;
    const costUsd = this.price && input + output > 0 ? costOf(tokens, this.price) : null;
    return { usage: { input, output, cached }, costUsd };
  }
}

function tokensOf({ usage: { inputTokens, outputTokens } }: Finish): Tokens {
  const { total: input = 0, cacheRead = 0, cacheWrite = 0 } = inputTokens;
  return { input, output: outputTokens.total ?? 0, cacheRead, cacheWrite };
}

function parseArguments(text: string): Pick<ToolCall, 'input' | 'malformed'> {
  try {
    const input: unknown = JSON.parse(text.trim() || '{}', (_, value: unknown) =>
      typeof value === 'string' ? value.toWellFormed() : value,
    );
    // Small models encode them twice.
    if (typeof input === 'string' && input.trimStart().startsWith('{')) return parseArguments(input);
    return isObject(input) ? { input } : { input: {}, malformed: 'They must be a JSON object.' };
  } catch (error) {
    return { input: {}, malformed: `They are not valid JSON: ${messageOf(error)}` };
  }
}
