export interface Schema {
  readonly type?: string | readonly string[];
  readonly anyOf?: readonly Schema[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
}

export interface Tool {
  readonly name: string;
  readonly namespace?: string;
  readonly schema?: Schema;
}

/** A request, whatever its wire format. */
export interface Parsed {
  readonly tools: readonly Tool[];
  /** All text from the user or the system. */
  readonly said: string;
  /** The tool results, oldest first. */
  readonly results: readonly string[];
}

export interface Call {
  readonly name: string;
  readonly namespace?: string;
  readonly json: string;
}

/** A reply, with either text or calls. */
export interface Message {
  readonly id: string;
  readonly model?: string;
  readonly text?: string;
  /** The text, as it is streamed. */
  readonly pieces: readonly string[];
  readonly calls: readonly (Call & { readonly id: string })[];
}

export type StreamEvent = string | Readonly<Record<string, unknown>>;

export interface Protocol<Body = unknown> {
  readonly path: RegExp;
  parse(body: Body): Parsed;
  events(message: Message): StreamEvent[];
  /** The body, for a request that does not stream. */
  whole(message: Message): object;
}

export type Content = string | undefined | { readonly text?: string } | readonly Content[];

// Constant, so that no client starts to compact the conversation during a measurement.
export const [INPUT_TOKENS, OUTPUT_TOKENS] = [1000, 10];
export const TOTAL_TOKENS = INPUT_TOKENS + OUTPUT_TOKENS;

export function textOf(content: Content): string {
  if (typeof content === 'string') return content;
  return Array.isArray(content) ? content.map(textOf).join('\n') : ((content as { text?: string })?.text ?? '');
}

/** Broken arguments cannot be put in a body that carries them as an object. */
export function tryParse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
