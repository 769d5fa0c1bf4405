import { ModelError } from '@troupejs/core';
import type { JsonObject, StreamPart, Tokens } from '@troupejs/kit/ai-sdk';
import { failureIn, finishPart, textField } from '@troupejs/kit/direct';

type Fields = Readonly<Record<string, unknown>>;

interface StreamEvent {
  readonly type?: string;
  readonly index?: number;
  readonly message?: { readonly id?: string };
  readonly content_block?: Fields & { readonly input?: object; readonly caller?: JsonObject };
  readonly delta?: Fields & { readonly stop_reason?: string | null };
  readonly error?: { readonly type?: string; readonly message?: string };
}

type Called = Extract<StreamPart, { type: 'tool-call' }>;

const STOPS: Readonly<Record<string, 'length' | 'content-filter'>> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'content-filter',
};

/** The status that each error has when it comes before the stream. */
const STATUSES: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  authentication_error: 401,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  api_error: 500,
  overloaded_error: 529,
};

/** Reads one reply of the Messages API. */
export class MessageReader {
  private readonly calls = new Map<string, { readonly call: Called; readonly whole?: object }>();
  private id: string | undefined;
  private reason: string | undefined;

  constructor(private readonly counted: () => Tokens | undefined) {}

  read(event: StreamEvent): StreamPart[] {
    const { type, index, message, content_block: block = {}, delta = {}, error } = event;
    switch (type) {
      case 'message_start':
        this.id ??= message?.id;
        if (this.id !== message?.id) throw new ModelError('transient', 'The service began a reply inside another.');
        return [];
      case 'content_block_start':
        return this.open(String(index), block);
      case 'content_block_delta':
        return this.extend(String(index), delta);
      case 'content_block_stop':
        return this.close(String(index));
      case 'message_delta':
        this.reason = delta.stop_reason ?? this.reason;
        return [];
      case 'message_stop': {
        const unified = this.reason === undefined ? 'other' : (STOPS[this.reason] ?? 'stop');
        const unclosed = [...this.calls.keys()].flatMap((id) => this.close(id));
        return [...unclosed, finishPart({ unified, raw: this.reason }, this.counted())];
      }
      default:
        throw failureIn(JSON.stringify(event), STATUSES[error?.type ?? '']);
    }
  }

  /** A gateway may send a block's content whole, where the service itself starts with none. */
  private open(id: string, block: NonNullable<StreamEvent['content_block']>): StreamPart[] {
    const given = (field: string): StreamPart[] =>
      block[field] ? this.extend(id, { ...block, type: `${field}_delta` }) : [];
    if (block.type === 'text') return [{ type: 'text-start', id }, ...given('text')];
    if (block.type === 'thinking')
      return [{ type: 'reasoning-start', id }, ...given('thinking'), ...given('signature')];
    if (block.type === 'redacted_thinking') {
      const providerMetadata = { anthropic: { redactedData: textField(block.data, 'data') } };
      return [{ type: 'reasoning-start', id, providerMetadata }];
    }
    if (block.type !== 'tool_use') return [];
    const [toolCallId, toolName] = [textField(block.id, 'id'), textField(block.name, 'name')];
    const providerMetadata = block.caller && { anthropic: { caller: block.caller } };
    const call: Called = { type: 'tool-call', toolCallId, toolName, input: '', providerMetadata };
    this.calls.set(id, { call, whole: block.input });
    return [{ type: 'tool-input-start', id: toolCallId, toolName }];
  }

  private extend(id: string, delta: Fields): StreamPart[] {
    if (delta.type === 'text_delta') return [{ type: 'text-delta', id, delta: textField(delta.text, 'text') }];
    if (delta.type === 'thinking_delta')
      return [{ type: 'reasoning-delta', id, delta: textField(delta.thinking, 'thinking') }];
    if (delta.type === 'signature_delta') {
      const providerMetadata = { anthropic: { signature: textField(delta.signature, 'signature') } };
      return [{ type: 'reasoning-delta', id, delta: '', providerMetadata }];
    }
    const { call } = this.calls.get(id) ?? {};
    if (!call || delta.type !== 'input_json_delta') return [];
    const piece = textField(delta.partial_json, 'partial_json');
    call.input += piece;
    return [{ type: 'tool-input-delta', id: call.toolCallId, delta: piece }];
  }

  private close(id: string): StreamPart[] {
    const { call, whole } = this.calls.get(id) ?? {};
    this.calls.delete(id);
    return call ? [{ ...call, input: call.input || JSON.stringify(whole ?? {}) }] : [];
  }
}
