import { defineSlot, type Catalog, type Diagnostic } from '@troupejs/core';

/** Where one format keeps its skills. */
export interface SkillSource {
  readonly format: string;
  /** Folders of `NAME/SKILL.md`, highest precedence first. With a `prefix`, a skill is named `prefix:NAME`. */
  folders(): Promise<
    readonly { readonly path: string; readonly scope: 'project' | 'user' | 'plugin'; readonly prefix?: string }[]
  >;
}

/** Instruction files that one format adds for its own agents, beside `AGENTS.md` and `CLAUDE.md`. */
export interface InstructionSource {
  readonly format: string;
  load(): Promise<readonly { readonly path: string; readonly text: string }[]>;
}

/** A prompt that the user starts by name, as `/name`. */
export interface PromptCommand {
  readonly name: string;
  readonly description?: string;
  readonly agent?: string;
  readonly model?: string;
  text(): Promise<string>;
}

export interface PromptCommandSource {
  load(): Promise<{ readonly commands: readonly PromptCommand[]; readonly diagnostics: readonly Diagnostic[] }>;
}

/** A flag that picks an agent by one format's own lookup. */
export interface AgentFlag {
  /** The long name, without dashes. */
  readonly name: string;
  readonly description: string;
  /** The agent's id. Throws a `TroupeError` in the format's own words. */
  select(value: string, catalog: Catalog): string;
}

/** A flag that gives a loader more to read, on the commands that start runs. */
export interface LoaderFlag {
  /** As in help: `--agents <json>`. */
  readonly flags: string;
  readonly description: string;
  /** Called while the command line is parsed, and so before any agent is loaded. It may throw a `TroupeError`. */
  accept(value: string): void;
}

export const loaderFlagSlot = defineSlot<LoaderFlag>('loaderFlag');
export const skillSourceSlot = defineSlot<SkillSource>('skillSource');
export const instructionSourceSlot = defineSlot<InstructionSource>('instructionSource');
export const promptCommandSourceSlot = defineSlot<PromptCommandSource>('promptCommandSource');
export const agentFlagSlot = defineSlot<AgentFlag>('agentFlag');
