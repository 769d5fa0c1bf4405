import type { ModelError } from '@troupejs/core';
import type { FailureHint } from '../contracts/index.ts';

export function hinted(hint: FailureHint | undefined, error: ModelError): ModelError {
  return Object.assign(error, { hint });
}
