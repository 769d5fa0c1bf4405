import type { Run } from '@troupejs/core';
import type { PermissionMode } from './permissions.ts';

export interface Limits {
  /** Model turns, for the whole tree. */
  readonly maxTurns: number;
  readonly maxCostUsd: number;
  readonly timeoutSeconds: number;
  /** Levels of delegation below the top. */
  readonly maxDepth: number;
  /** Subagents running at once, in the whole tree. */
  readonly maxWidth: number;
  /** Subagents started for one message, in the whole tree. */
  readonly maxSubagents: number;
  readonly retries: number;
  /** How long a model may send nothing. */
  readonly idleTimeoutSeconds: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxTurns: Infinity,
  maxCostUsd: Infinity,
  timeoutSeconds: Infinity,
  maxDepth: 3,
  maxWidth: 20,
  maxSubagents: 100,
  retries: 12,
  idleTimeoutSeconds: 300,
};

export function limitsOf(run: Run): Limits {
  return { ...DEFAULT_LIMITS, ...run.services.environment.settings.limits, ...run.root.request.limits };
}

export interface ModelSettings {
  readonly contextWindow?: number;
  readonly maxOutput?: number;
  /** US dollars for a million tokens. */
  readonly price?: {
    readonly input: number;
    readonly output: number;
    readonly cacheRead?: number;
    readonly cacheWrite?: number;
  };
  /** The effort levels that it takes, lowest first. */
  readonly efforts?: readonly string[];
}

/** An entry under `providers`: changes to a known provider or, under a new name, an endpoint. */
export interface ProviderSettings {
  /** The provider plugin that speaks to a new endpoint. Omitted: `compatible`. */
  readonly protocol?: string;
  readonly baseUrl?: string;
  /** The variable that holds the key. */
  readonly apiKeyEnv?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly models?: Readonly<Record<string, ModelSettings>>;
  /** Switches that only that protocol knows. */
  readonly options?: Readonly<Record<string, unknown>>;
}

export interface PermissionSettings {
  readonly mode?: PermissionMode;
  readonly allow?: readonly string[];
  readonly ask?: readonly string[];
  readonly deny?: readonly string[];
  readonly sandbox?: boolean;
}

declare module '@troupejs/core' {
  interface Settings {
    readonly providers?: Readonly<Record<string, ProviderSettings>>;
    /** As written, with the file that each came from. The MCP plugin validates them and asks for trust. */
    readonly mcpServers?: Readonly<
      Record<string, { readonly entry: unknown; readonly path: string; readonly scope: 'user' | 'project' }>
    >;
    readonly permissions?: PermissionSettings;
    readonly limits?: Partial<Limits>;
    /** Traces are exported. It comes from the user's own file, and never from a project's. */
    readonly telemetry?: boolean;
  }

  interface RunOptions {
    /** The ceiling. A mode given here is one that no agent file loosens. */
    readonly permissions?: PermissionSettings;
    readonly limits?: Partial<Limits>;
    /** A saved conversation to go on with: its id, or `true` for the latest in this folder. */
    readonly resume?: string | true;
    /** With `resume`: goes on in a copy, of all of it or of what came before one of its top-level runs. */
    readonly fork?: boolean | { readonly before: string };
    /** The id of a new conversation, or of a fork. Omitted: a random one. */
    readonly sessionId?: string;
  }

  interface RunRequest {
    /** Summarises the conversation instead of answering. The prompt, which may be empty, says what to keep. */
    readonly compact?: boolean;
    /** A model wrote the prompt, and not a person, so nothing in it is taken as a command. */
    readonly isFromModel?: boolean;
  }
}
