export interface ScriptedCall {
  readonly name: string;
  readonly input?: unknown;
}

/** One turn of the model. A string is an answer with no calls. */
export type ScriptedReply =
  | string
  | {
      readonly text?: string;
      readonly calls?: readonly ScriptedCall[];
      /** The request fails with this message. */
      readonly error?: string;
      readonly delayMs?: number;
      readonly usage?: { readonly input?: number; readonly output?: number; readonly cached?: number };
      readonly costUsd?: number;
    };

/**
 * Replies in order: one list for every agent, or a list for each. A key is an agent's id or slug, `*` for any other
 * agent, or the purpose of a side request, such as `summary`. Each conversation starts at the top of its list, and
 * `NAME#2` is a list for the second conversation of that agent alone.
 */
export type Script = readonly ScriptedReply[] | Readonly<Record<string, readonly ScriptedReply[]>>;
