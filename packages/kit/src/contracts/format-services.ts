import { defineSlot, type Catalog, type Diagnostic, type Run } from '@troupejs/core';
import type { SetUp } from './set-up.ts';

/** Where one format keeps its skills. */
export interface SkillSource {
  readonly format: string;
  /** Folders of `NAME/SKILL.md`, highest precedence first. With a `prefix`, a skill is named `prefix:NAME`. */
  folders(): Promise<
    readonly { readonly path: string; readonly scope: 'project' | 'user' | 'plugin'; readonly prefix?: string }[]
  >;
  /** A skill's file as a command, for a format whose skills can say more than their text. */
  prepare?(
    skill: { readonly path: string; readonly scope: 'project' | 'user' | 'plugin' },
    argument: string,
  ): Promise<Invocation>;
}

export interface Instruction {
  readonly path: string;
  readonly text: string;
  /** Whose file it is, which decides what it may import. Omitted: the project's. */
  readonly scope?: 'project' | 'user' | 'plugin' | 'builtin';
  /** It applies once a file that fits one of these globs is touched. Omitted: from the start. */
  readonly paths?: readonly string[];
  /** Where `paths` start. Omitted: the project's root. */
  readonly base?: string;
  /** A setting points at this file, which may be one that the rules keep from the agent. */
  readonly mayBeAnyFile?: boolean;
}

export interface Reading {
  /** A run is waiting, so a source may leave out the rules that wait for a file, and all but its first commands. */
  readonly atStart?: boolean;
}

export interface FoundInstructions {
  readonly instructions: readonly Instruction[];
  readonly diagnostics: readonly Diagnostic[];
}

/** What one format tells the agents that it binds, beside `AGENTS.md` and `CLAUDE.md`. */
export interface InstructionSource {
  readonly format: string;
  /** Those that apply from the start. */
  load(): Promise<readonly { readonly path: string; readonly text: string }[]>;
  /** Those, and the ones that wait for a file. Where it is given, it is asked in place of `load`. */
  loadAll?(when?: Reading): Promise<FoundInstructions>;
  /** Those that a folder of the project holds for the files below it. */
  loadIn?(folder: string): Promise<FoundInstructions>;
}

/** Text, the output of a command, or a file that is attached and stays mentioned as `written`. With `isArgument`, the user named it. */
export type CommandPart =
  | string
  | { readonly shell: string }
  | { readonly file: string; readonly written: string; readonly isArgument?: boolean };

/** One use of a command, with its arguments in place. Nothing in it has been run or read yet. */
export interface Invocation {
  readonly parts: readonly CommandPart[];
  readonly agent?: string;
  readonly model?: string;
  readonly effort?: string;
  /** A subagent carries it out, and the conversation hears the report. */
  readonly isDelegated?: boolean;
  /** Approvals, limits and hooks that hold for this one message. */
  readonly setUp?: SetUp;
  readonly diagnostics?: readonly Diagnostic[];
}

/** A prompt that the user starts by name, as `/name`. */
export interface PromptCommand {
  readonly name: string;
  /** It also answers to this, unless another command has that name. */
  readonly otherName?: string;
  readonly description?: string;
  readonly agent?: string;
  readonly model?: string;
  readonly format?: string;
  /** Its file. For a command that has one, `prepare` starts nothing, and may be called only to check it. */
  readonly path?: string;
  /** What its arguments are, such as `[issue]`. */
  readonly hint?: string;
  /** A model may load it as a skill. */
  readonly forModel?: boolean;
  /** Only a model may use it. */
  readonly hidden?: boolean;
  text(): Promise<string>;
  /** Throws a `TroupeError` when it cannot be used. Omitted: the argument follows `text`. */
  prepare?(argument: string, run?: Run): Promise<Invocation>;
}

export interface PromptCommandSource {
  /** Its commands may be `forModel`, so the runs that this format binds read them as they start. */
  readonly offersSkillsTo?: string;
  load(when?: Reading): Promise<{
    readonly commands: readonly PromptCommand[];
    readonly diagnostics: readonly Diagnostic[];
    /** For commands that cannot be listed without starting something. It is given a name in lower case. */
    readonly findUnlisted?: (name: string) => PromptCommand | undefined;
  }>;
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
