import { defineSlot, type Environment, type Runtime, type Services } from '@troupejs/core';
import { displayPath } from '../files/index.ts';
import { revealed } from '../text/index.ts';
import { readEverything } from './survey.ts';

/** Something in a project that would run code, loosen approval, move a key or reach outside the project. */
export interface TrustRequest {
  readonly path: string;
  /** The dotted key in that file, where it is about one. */
  readonly key?: string;
  /** All that the user is approving, in one line: `start the MCP server "db": npx db-server`. Never a secret. */
  readonly summary: string;
  /** Whatever else the approval is tied to. When the summary or this changes, it must be approved again. */
  readonly content?: unknown;
  /** Allowing it runs code or reads outside the project while the files load, and not only later in a run. */
  readonly actsAtOnce?: boolean;
}

export interface Trust {
  /** Remembers a request that is not approved, so that one warning can name all that was skipped. */
  allows(request: TrustRequest): boolean;
  held(): readonly TrustRequest[];
  /** Stores the user's approval, outside the project. */
  approve(requests: readonly TrustRequest[]): Promise<void>;
}

/** What a plugin asks for only in mid-run, so that the user can approve it beforehand. */
export interface TrustSource {
  requests(): readonly TrustRequest[];
}

export const trustSlot = defineSlot<Trust>('trust');
export const trustSourceSlot = defineSlot<TrustSource>('trustSource');

/** With no trust service, nothing is trusted. */
export function isTrusted(services: Services, request: TrustRequest): boolean {
  return services.find(trustSlot)?.allows(request) ?? false;
}

/**
 * Has every format read its files, which starts nothing, and gives all that the project is waiting to have approved.
 * Without `foresee`, it leaves out what no file asks for and only some run might, such as a language server.
 */
export async function surveyTrust(runtime: Runtime, { foresee = true } = {}): Promise<readonly TrustRequest[]> {
  await readEverything(runtime);
  const foreseen = foresee ? runtime.all(trustSourceSlot).flatMap((source) => source.requests()) : [];
  for (const request of foreseen) isTrusted(runtime, request);
  return runtime.find(trustSlot)?.held() ?? [];
}

/** One line, in which nothing is hidden. */
export function describeTrustRequest({ path, summary }: TrustRequest, environment: Environment): string {
  return revealed(`${summary} (${displayPath(path, environment)})`).replaceAll('\n', '\\n');
}
