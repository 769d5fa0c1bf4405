import { defineSlot, type Diagnostic, type Origin } from '@troupejs/core';

export interface McpOauth {
  readonly clientId?: string;
  readonly clientSecret?: string;
  readonly scope?: string;
  /** The port that the browser returns to, for a client that is registered with one. */
  readonly callbackPort?: number;
  /** A hosted description of the client, which stands in for registering it. */
  readonly clientMetadataUrl?: string;
  /** Omitted: a user logs in. */
  readonly grantType?: 'authorization_code' | 'client_credentials';
  /** For client credentials, in place of the secret: a PKCS #8 key, and what it signs with. */
  readonly privateKey?: string;
  readonly algorithm?: string;
  /** Required for client credentials: the only login service that is shown them. */
  readonly issuer?: string;
}

export type McpTransport =
  | {
      readonly type: 'stdio';
      readonly command: string;
      readonly args?: readonly string[];
      readonly env?: Readonly<Record<string, string>>;
      readonly cwd?: string;
    }
  /** `auto` tries streamable HTTP, then SSE. */
  | {
      readonly type: 'http' | 'sse' | 'auto';
      readonly url: string;
      readonly headers?: Readonly<Record<string, string>>;
      readonly oauth?: false | McpOauth;
    };

/** A configured server, with its variables already expanded. */
export interface McpServer {
  readonly name: string;
  readonly transport: McpTransport;
  readonly origin: Origin;
  /** `untrusted`: a project defines it, and the user has not approved that. Neither kind is ever started. */
  readonly off?: 'disabled' | 'untrusted';
  /** The run fails without it. */
  readonly required?: boolean;
  readonly startupTimeoutMs?: number;
  readonly callTimeoutMs?: number;
  readonly includeTools?: readonly string[];
  readonly excludeTools?: readonly string[];
}

/** One format's MCP configuration. */
export interface McpCatalogue {
  readonly format: string;
  /** `first`: its servers beat those of the agent's own format. `alone`: no other configuration counts. */
  readonly standing?: 'first' | 'alone';
  /** Highest precedence first. It starts nothing. */
  load(): Promise<{ readonly servers: readonly McpServer[]; readonly diagnostics: readonly Diagnostic[] }>;
}

export const mcpCatalogueSlot = defineSlot<McpCatalogue>('mcpCatalogue');

/** One server as it is now. It holds no secret. */
export interface McpServerStatus extends Pick<McpServer, 'name' | 'origin'> {
  /** The transport, with the program or the host. */
  readonly target: string;
  /** `idle`: no open conversation uses it. */
  readonly state: 'idle' | 'starting' | 'ready' | 'failed' | 'needs-login' | 'disabled' | 'untrusted';
  readonly tools: readonly string[];
  /** The cause and the next step, for a server that is not working. */
  readonly problem?: string;
}

export interface McpStatus {
  /** Every configured server, and those of running agents. It starts nothing. */
  list(): Promise<readonly McpServerStatus[]>;
}

export const mcpStatusSlot = defineSlot<McpStatus>('mcpStatus');
