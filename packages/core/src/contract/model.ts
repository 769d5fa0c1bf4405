import type { JsonSchema } from './tool.ts';

export type ContentPart =
  | { readonly type: 'text'; readonly text: string }
  /** `data` is base64. */
  | { readonly type: 'image'; readonly mediaType: string; readonly data: string };

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
  /** Why the arguments could not be read. Such a call never runs, and its `input` is `{}`. */
  readonly malformed?: string;
}

export type AssistantPart = (
  { readonly type: 'text' | 'reasoning'; readonly text: string } | ({ readonly type: 'tool-call' } & ToolCall)
) & {
  /** Signatures and encrypted reasoning, as JSON, keyed by the provider that alone gets them back. */
  readonly opaque?: Readonly<Record<string, unknown>>;
};

export type Message =
  | {
      readonly role: 'user';
      readonly content: readonly ContentPart[];
      /** Set, under its own name, by a plugin that wrote this message in the user's place. It is JSON. */
      readonly meta?: Readonly<Record<string, unknown>>;
    }
  | {
      readonly role: 'assistant';
      readonly content: readonly AssistantPart[];
      /** `PROVIDER/ID`. */
      readonly model: string;
      /** The run was stopped while the model wrote this, so it is only the text that had arrived. */
      readonly interrupted?: boolean;
    }
  | {
      readonly role: 'tool';
      readonly callId: string;
      readonly name: string;
      readonly content: readonly ContentPart[];
      readonly isError?: boolean;
    };

/** Tokens. `input` is the whole prompt, of which `cached` was read from the cache; `output` includes reasoning. */
export interface Usage {
  readonly input: number;
  readonly output: number;
  readonly cached: number;
}

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

export interface Model {
  readonly provider: Provider;
  readonly id: string;
  /** `PROVIDER/ID`. */
  readonly name: string;
}

export interface ModelRequest {
  readonly model: Model;
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  /** The model must answer in text. The tools stay listed, so that the cached prefix holds. */
  readonly textOnly?: boolean;
  readonly effort?: string;
  readonly sampling?: { readonly temperature?: number; readonly topP?: number };
  readonly options?: Readonly<Record<string, unknown>>;
  /** Set on a request beside the conversation, such as a summary or a review. */
  readonly purpose?: string;
  /** The ids of the asking agent and of its conversation. */
  readonly agent: string;
  readonly session: string;
  readonly signal: AbortSignal;
}

export interface ModelReply {
  readonly content: readonly AssistantPart[];
  /** `pause`: the provider wants the same conversation sent again to go on. `length`: the output cap was hit. */
  readonly stop: 'end' | 'pause' | 'length' | 'refusal';
  readonly usage: Usage;
  /** `null` when the price is unknown. */
  readonly costUsd: number | null;
  /** `PROVIDER/ID`. The core sets it, since middleware may have sent the request to another model than the run's. */
  readonly model?: string;
}

export type ModelEvent =
  | { readonly type: 'delta'; readonly kind: 'text' | 'reasoning'; readonly text: string }
  /** More of the arguments of a call, for display. */
  | { readonly type: 'call-delta'; readonly id: string; readonly name: string; readonly text: string }
  /** All that the service has counted so far. It is credited to the run if the stream never finishes. */
  | { readonly type: 'usage'; readonly usage: Usage; readonly costUsd: number | null }
  | { readonly type: 'warning'; readonly message: string }
  /** Only after the service's own terminal marker. A stream that ends without it counts as cut. */
  | { readonly type: 'finish'; readonly reply: ModelReply };

export interface Provider {
  readonly name: string;
  /** What the user must do before it can be used, such as setting a key. `undefined` when it is ready. */
  missing?(): string | undefined;
  /**
   * Its id for a size (`small`, `medium`, `large`), an alias or a bare id; `undefined` when it has none.
   * `selected` is the model that the user chose on this provider, if any.
   */
  resolve?(name: string, selected?: string): string | undefined;
  describe?(id: string): { readonly contextWindow?: number; readonly priced?: boolean };
  /** Makes one attempt. It throws a `ModelError`, and leaves retrying to middleware. */
  stream(request: ModelRequest): AsyncIterable<ModelEvent>;
}
