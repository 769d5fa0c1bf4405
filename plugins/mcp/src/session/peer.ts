import type { ElicitRequestParams, ElicitResult, ListRootsResult, Result } from '@modelcontextprotocol/sdk/types.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { StdioTransport } from './stdio.ts';

export const CAPABILITIES = { elicitation: { form: { applyDefaults: true } }, roots: {} };

export type Offering = 'tools' | 'resources' | 'prompts';

/** How a server is reached. */
export type Link = StdioTransport | { readonly type: 'http' | 'sse'; readonly url: URL; readonly fetch: FetchLike };

/** What a server may ask of us, or tell us. */
export interface Handlers {
  readonly elicit: (request: ElicitRequestParams) => Promise<ElicitResult>;
  readonly listRoots: () => ListRootsResult;
  readonly onChange: () => void;
  readonly onClose: () => void;
}

export interface RequestOptions {
  readonly signal?: AbortSignal;
  readonly timeout: number;
  readonly onprogress?: (progress: object) => void;
}

/** Sends one request, under a time limit that its maker has set. */
export type Ask = (method: string, params: Record<string, unknown>) => Promise<Result>;

/** A server, in whichever era of the protocol it speaks. */
export interface Peer {
  connect(options: RequestOptions): Promise<void>;
  offers(what: Offering): boolean;
  instructions(): string | undefined;
  request(method: string, params: Record<string, unknown>, options: RequestOptions): Promise<Result>;
  /** Whether this error says that the server has forgotten the session. */
  isExpiry(error: unknown): boolean;
  /** `politely`: it was in order until now, so the server is told. */
  close(politely: boolean): Promise<void>;
}
