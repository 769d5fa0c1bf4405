import { defineSlot, type AgentDefinition, type Runtime, type Services } from '@troupejs/core';
import type { FrontmatterKeys } from '../frontmatter/keys.ts';

/** What an agent has to keep. */
export interface Needs {
  /** Canonical names. */
  readonly tools: readonly string[];
  /** Without `tool`, its name could not be told, so the whole server is needed. */
  readonly mcp: readonly { readonly server: string; readonly tool?: string }[];
}

export interface NarrowingRequest {
  readonly agent: AgentDefinition;
  readonly needs: Needs;
  /** The configured MCP servers that it reaches now. */
  readonly servers: readonly string[];
  readonly services: Services;
  /** What the agent's file holds under these keys, or `undefined`. */
  readonly valueAt: (...path: readonly string[]) => unknown;
}

/** Sets one value of the agent's file. A list keeps the place and the spelling of each entry that stays. */
export interface FieldChange {
  readonly path: readonly string[];
  readonly value: string | boolean | readonly string[];
}

/** Says, in one format's words, how an agent's file could grant less. */
export interface Narrower {
  readonly keys?: FrontmatterKeys;
  /** One sentence on what the format cannot take away. */
  readonly limit?: string;
  /**
   * Ways to do it, the best first. The caller loads each back, and takes the first that keeps the needs and widens nothing.
   * That shows only what Troupe would allow, so none may use anything that the format's own tool reads more loosely.
   */
  propose(request: NarrowingRequest): readonly (readonly FieldChange[])[];
}

export const narrowerSlot = defineSlot<{ readonly format: string; load(): Promise<Narrower> }>('narrower');

export interface PowerChange {
  /** `null` for the project as a whole. */
  readonly agent: string | null;
  readonly name: string;
  readonly direction: 'wider' | 'narrower';
  /** Follows the name: "gains execute and write". */
  readonly text: string;
}

/** What `agent diff` would report between two states of a project. */
export const powerComparisonSlot =
  defineSlot<(before: Runtime, after: Runtime) => Promise<readonly PowerChange[]>>('powerComparison');
