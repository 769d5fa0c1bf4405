import type { Capability, JsonSchema, Tool } from './tool.ts';

/** A place in a file or, without `path`, the default that supplied a value. */
export interface Origin {
  readonly path?: string;
  readonly line?: number;
  readonly note?: string;
}

/** Something wrong with a user's file. The message gives the cause and the fix; `path` is absolute. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
  readonly path?: string;
  readonly line?: number;
}

export interface AgentIdentity {
  /** `FORMAT:slug`, in lower case. */
  readonly id: string;
  readonly name: string;
  /** Other names that it answers to, besides `name` and its slug. */
  readonly aliases?: readonly string[];
  readonly source: Origin & { readonly format: string; readonly scope: 'project' | 'user' | 'plugin' | 'builtin' };
}

/** Grants or revokes the tools that match every field given. Names take the wildcards `*` and `?`. */
export interface ToolRule {
  readonly grant: boolean;
  /** The canonical name of a local tool, or an MCP tool as this agent's format spells it. */
  readonly name?: string;
  readonly server?: string;
  /** Matches by what a tool can do, and so reaches tools that the format never heard of. */
  readonly can?: Capability;
  /** Applies only to a top-level run, or only to a delegated one. */
  readonly when?: 'top' | 'child';
  readonly origin?: Origin;
}

/** A base, then rules of which the last match wins. At the top level there is no parent, so `inherit` means `all`. */
export interface ToolSelection {
  readonly base: 'inherit' | 'all' | 'none';
  readonly rules: readonly ToolRule[];
  /** No rule can grant a tool that the parent lacks. */
  readonly withinParent?: boolean;
}

/** An agent as plain data. Plugins add the fields that they act on by augmenting this interface. */
export interface AgentDefinition extends AgentIdentity {
  readonly description?: string;
  /** Whether it may run at the top level (`primary`), be delegated to (`subagent`), or both. */
  readonly mode: 'primary' | 'subagent' | 'all';
  readonly disabled?: boolean;
  readonly prompt: string;
  readonly tools: ToolSelection;
  readonly mcp: ToolSelection;
  /** As written. Omitted or `inherit`: the parent's, or the selected one. `default`: the configured one. */
  readonly model?: string;
  readonly effort?: string;
  readonly sampling?: { readonly temperature?: number; readonly topP?: number };
  /** Passed to the provider as they are. */
  readonly modelOptions?: Readonly<Record<string, unknown>>;
  readonly maxTurns?: number;
  /** The last permitted turn is for summing up, without tools. */
  readonly summarizeAtLimit?: boolean;
  /** Fields that replace the ones above when the agent is top-level. */
  readonly asTop?: Partial<Omit<AgentDefinition, keyof AgentIdentity | 'asTop'>>;
  /** When its file breaks or goes in mid-conversation, carry on with this definition instead of failing. */
  readonly keepLastGood?: boolean;
  /** Safeguards that it must not run without. Some middleware or gate has to list each under `honours`. */
  readonly requires?: readonly string[];
}

/** A definition that did not load. It keeps its name, so that no namesake runs in its place. */
export interface RejectedAgent extends AgentIdentity {
  readonly rejected: string;
}

/** A tool under a format's own name and arguments. */
export interface ToolAlias {
  readonly name: string;
  /** The canonical tools behind it. It is offered when the agent has any of them. */
  readonly tools: readonly string[];
  /** Omitted: that of the first tool behind it. */
  readonly description?: string;
  parameters(tool: Tool): JsonSchema;
  /** Receives arguments that fit `parameters`. What it throws goes back to the model. */
  translate(input: Record<string, unknown>): { readonly tool: string; readonly input: unknown };
  /** The reverse: a canonical call's arguments in this format's words. Omitted: they are shown as they are. */
  express?(tool: string, input: unknown): Record<string, unknown>;
}

export interface Vocabulary {
  readonly aliases: readonly ToolAlias[];
  /** Canonical tools that this format's agents never get. Any other tool without an alias keeps its own name. */
  readonly without?: readonly string[];
}

export interface LoadResult {
  /** Highest precedence first: of those that share an id, the first shadows the rest. */
  readonly agents: readonly (AgentDefinition | RejectedAgent)[];
  readonly diagnostics: readonly Diagnostic[];
  /** The agent to run when the user names none. Among loaders, the lowest `rank` wins. */
  readonly preferred?: { readonly name: string; readonly rank: number };
  /** Where several formats have a built-in agent of one name, this one's is meant. */
  readonly favoured?: boolean;
}

/** Changes what the loaders found, with all of it in view, before it becomes the catalog. */
export type Refiner = (results: readonly LoadResult[]) => readonly LoadResult[];

/** Reads one format's files. */
export interface Loader {
  readonly format: string;
  readonly vocabulary?: Vocabulary;
  /** Called before each message and delegation. It starts nothing, and reports a bad file instead of throwing. */
  load(): Promise<LoadResult>;
}
