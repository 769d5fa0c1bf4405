import type { AgentDefinition, Diagnostic, RejectedAgent } from './agent.ts';
import { defineSlot, type Services } from './plugin.ts';
import type { Conversation, ConversationOptions, Run, RunOptions } from './run.ts';

export type CatalogEntry =
  | { readonly status: 'loaded' | 'shadowed' | 'disabled'; readonly agent: AgentDefinition }
  | { readonly status: 'rejected'; readonly agent: RejectedAgent };

/** Every definition that was found, at one moment. */
export interface Catalog {
  readonly entries: readonly CatalogEntry[];
  readonly diagnostics: readonly Diagnostic[];
  /** By id or name; with none, the default agent. Throws when it is unknown, ambiguous, broken or disabled. */
  find(name?: string): AgentDefinition;
}

export interface Agents {
  /** Reads every format's files again. */
  load(): Promise<Catalog>;
  /** What was last read. */
  latest(): Promise<Catalog>;
}

export interface InspectOptions extends RunOptions, Pick<ConversationOptions, 'provide'> {
  /** Looks at the agent as a child of this run, which may itself be under inspection. */
  readonly parent?: Run;
}

export interface Runtime extends Services {
  readonly agents: Agents;
  /** What each plugin put in which slot. */
  readonly plugins: readonly {
    readonly name: string;
    readonly adds: readonly { slot: string; get: () => unknown }[];
  }[];
  open(options?: ConversationOptions): Conversation;
  /**
   * Gives `work` the run that these options would make, to read its agent and tools, `judge` calls or `ask` a model.
   * It starts, emits and saves nothing. So it has the installed tools that its rules grant, and none from a tool source.
   */
  inspect<T>(options: InspectOptions, work: (run: Run) => Promise<T>): Promise<T>;
  /** Closes every conversation. */
  close(): Promise<void>;
}

/** Filled by the core, for plugins that need the catalog or a conversation of their own. */
export const runtimeSlot = defineSlot<Runtime>('runtime');
