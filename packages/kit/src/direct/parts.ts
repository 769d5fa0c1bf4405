import { ModelError } from '@troupejs/core';
import type { StreamPart, Tokens } from '../ai-sdk/protocol.ts';

/** A field of an event that must be text. */
export function textField(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw new ModelError('transient', `The service sent an event in which "${name}" is not text.`);
}

/** A field of an event that is a number of tokens, where it is given. */
export function countField(value: unknown, name: string): number | undefined {
  if (value === undefined || value === null || typeof value === 'number') return value ?? undefined;
  throw new ModelError('transient', `The service sent an event in which "${name}" is not a number.`);
}

type Finish = Extract<StreamPart, { type: 'finish' }>;

/** The part that ends a reply. */
export function finishPart(finishReason: Finish['finishReason'], tokens: Tokens | undefined): Finish {
  const { input, output, cacheRead, cacheWrite } = tokens ?? {};
  const usage = {
    inputTokens: { total: input, noCache: undefined, cacheRead, cacheWrite },
    outputTokens: { total: output, text: undefined, reasoning: undefined },
  };
  return { type: 'finish', finishReason, usage };
}
