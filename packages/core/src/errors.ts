import type { Denial, ToolResult } from './contract/index.ts';

// A global symbol, because a plugin may bring its own copy of this package and `instanceof` would miss its errors.
const BRAND = Symbol.for('troupe.error');

/** A fault that the user can mend. The message names the cause and the next step, and is shown without a stack. */
export class TroupeError extends Error {
  readonly [BRAND] = true;

  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  static is(error: unknown): error is TroupeError {
    return typeof error === 'object' && error !== null && BRAND in error;
  }
}

/** A failed request. `transient` is worth sending again, and `overflow` is once the conversation is shorter. */
export class ModelError extends TroupeError {
  readonly retryAfterMs: number | undefined;

  constructor(
    readonly kind: 'transient' | 'overflow' | 'final',
    message: string,
    options?: ErrorOptions & { retryAfterMs?: number },
  ) {
    super('model-failed', message, options);
    this.retryAfterMs = options?.retryAfterMs;
  }

  static override is(error: unknown): error is ModelError {
    return TroupeError.is(error) && error.code === 'model-failed';
  }
}

/** A call that the checkpoint does not let through. */
export class Refusal extends Error {
  constructor(
    readonly by: Denial['by'],
    reason: string,
  ) {
    super(reason);
  }
}

export function failure(error: unknown): ToolResult {
  return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
