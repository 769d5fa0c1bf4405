import { defineSlot, type Run } from '@troupejs/core';

export interface Remainder {
  readonly left: number;
  /** `Infinity` when there is no limit. */
  readonly of: number;
}

/** What a run's tree may still spend. */
export interface Allowance {
  readonly turns: Remainder;
  readonly usd: Remainder;
  readonly seconds: Remainder;
}

export const allowanceSlot = defineSlot<(run: Run) => Allowance>('allowance');

declare module '@troupejs/core' {
  interface ModelRequest {
    /** The one request, with tools off, that the top-level run may make once the tree's turns have run out. */
    readonly isClosing?: boolean;
  }
}
