import { defineSlot, type Services } from '@troupejs/core';

/** Something in a project that would run code, loosen approval, move a key or reach outside the project. */
export interface TrustRequest {
  readonly path: string;
  /** All that the user is approving, in one line: `start the MCP server "db": npx db-server`. Never a secret. */
  readonly summary: string;
  /** Whatever else the approval is tied to. When the summary or this changes, it must be approved again. */
  readonly content?: unknown;
}

export interface Trust {
  /** Remembers a request that is not approved, so that one warning can name all that was skipped. */
  allows(request: TrustRequest): boolean;
  held(): readonly TrustRequest[];
  /** Stores the user's approval, outside the project. */
  approve(requests: readonly TrustRequest[]): Promise<void>;
}

export const trustSlot = defineSlot<Trust>('trust');

/** With no trust service, nothing is trusted. */
export function isTrusted(services: Services, request: TrustRequest): boolean {
  return services.find(trustSlot)?.allows(request) ?? false;
}
