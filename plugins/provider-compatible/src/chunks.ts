import type { StreamPart, Tokens } from '@troupejs/kit/ai-sdk';
import { countField, failureIn, finishPart, textField } from '@troupejs/kit/direct';
import { CallGatherer, type CallFragment } from './calls.ts';
import { joinPieces, type Reasoning } from './reasoning.ts';

/** Mistral sends these in place of a string. */
interface ContentPiece {
  readonly type?: string;
  readonly text?: string;
  readonly thinking?: readonly ContentPiece[];
}

interface Delta {
  readonly content?: string | ContentPiece[] | null;
  readonly refusal?: unknown;
  readonly reasoning?: string | null;
  readonly reasoning_content?: string | null;
  readonly reasoning_details?: Reasoning['details'] | null;
  readonly tool_calls?: readonly CallFragment[] | null;
}

interface Usage {
  readonly prompt_tokens?: unknown;
  readonly completion_tokens?: unknown;
  readonly prompt_tokens_details?: { readonly cached_tokens?: unknown } | null;
  readonly cost?: unknown;
}

/** OpenRouter may put an error in a choice, and Moonshot its usage. */
interface Report {
  readonly error?: unknown;
  readonly usage?: Usage | null;
}

interface Choice extends Report {
  readonly finish_reason?: string | null;
  readonly delta?: Delta | null;
}

export interface Chunk extends Report {
  /** vLLM's errors have `error` here. */
  readonly object?: string;
  readonly x_groq?: Report | null;
  readonly choices?: readonly Choice[] | null;
}

/** With the words of Mistral, DeepSeek and Z.ai for a reply that is not whole. */
const STOPS: Readonly<Record<string, 'length' | 'content-filter' | 'error'>> = {
  length: 'length',
  model_length: 'length',
  model_context_window_exceeded: 'length',
  content_filter: 'content-filter',
  sensitive: 'content-filter',
  insufficient_system_resource: 'error',
  network_error: 'error',
};

/** Reads one reply of Chat Completions, in any of the ways in which servers send it. */
export class ChunkReader {
  readonly reasoning: Reasoning = {};
  cost: number | undefined;
  private readonly calls = new CallGatherer();
  private writing: 'text' | 'reasoning' | undefined;
  private tokens: Tokens | undefined;
  private reason: string | undefined;
  private isRefusal = false;

  *read(chunk: Chunk): Iterable<StreamPart> {
    const choice = chunk.choices?.[0] ?? {};
    const error = chunk.object === 'error' ? chunk : chunk.error || choice.error;
    if (error) throw failureIn(JSON.stringify({ error }));
    const usage = chunk.usage ?? choice.usage ?? chunk.x_groq?.usage;
    if (usage) this.count(usage);
    const { delta, finish_reason: reason } = choice;
    this.reason = reason || this.reason;
    if (!delta) return;

    const { content, refusal, reasoning, reasoning_content: usual, reasoning_details: details } = delta;
    if (reasoning && !usual) this.reasoning.field = 'reasoning';
    if (details?.length) this.reasoning.details = joinPieces([...(this.reasoning.details ?? []), ...details]);
    yield* this.write('reasoning', usual || reasoning);
    for (const { type, text, thinking = [] } of Array.isArray(content) ? content : []) {
      if (type === 'text') yield* this.write('text', text);
      for (const thought of thinking) yield* this.write('reasoning', thought.text);
    }
    if (!Array.isArray(content)) yield* this.write('text', content);
    if (refusal && typeof refusal === 'string') {
      this.isRefusal = true;
      yield* this.write('text', refusal);
    }
    for (const fragment of delta.tool_calls ?? []) yield* this.calls.add(fragment);
  }

  /** Without a reason to stop, the stream was cut. */
  end(): StreamPart[] {
    const { reason: raw } = this;
    if (raw === undefined) return [];
    const unified = this.isRefusal && raw === 'stop' ? 'content-filter' : (STOPS[raw] ?? 'stop');
    return [...this.calls.finish(), finishPart({ unified, raw }, this.tokens)];
  }

  private *write(kind: 'text' | 'reasoning', text: unknown): Iterable<StreamPart> {
    if (!text) return;
    if (this.writing !== kind) yield { type: `${kind}-start`, id: kind };
    this.writing = kind;
    yield { type: `${kind}-delta`, id: kind, delta: textField(text, kind === 'text' ? 'content' : kind) };
  }

  private count(usage: Usage): void {
    if (typeof usage.cost === 'number') this.cost = usage.cost;
    this.tokens = {
      input: countField(usage.prompt_tokens, 'prompt_tokens') ?? 0,
      output: countField(usage.completion_tokens, 'completion_tokens') ?? 0,
      cacheRead: countField(usage.prompt_tokens_details?.cached_tokens, 'cached_tokens') ?? 0,
      cacheWrite: 0,
    };
  }
}
