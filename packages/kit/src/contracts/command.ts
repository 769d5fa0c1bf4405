import { defineSlot, type RunOptions, type Runtime } from '@troupejs/core';

export interface Terminal {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: NodeJS.WritableStream & { readonly isTTY?: boolean; readonly columns?: number };
  readonly stderr: NodeJS.WritableStream & { readonly isTTY?: boolean };
}

export interface CommandFlag {
  /** As in help: `--json`, `-o, --output <format>`. */
  readonly flags: string;
  readonly description: string;
  readonly choices?: readonly string[];
  /** It is another tool's spelling, which works and is left out of the help. */
  readonly hidden?: boolean;
  /** It may be given several times, and its value is a list. It then takes the place of a shared flag of that name. */
  readonly repeatable?: boolean;
}

export interface CommandContext {
  readonly runtime: Runtime;
  readonly terminal: Terminal;
  readonly args: readonly string[];
  /** By long name, in camel case. */
  readonly flags: Readonly<Record<string, unknown>>;
  /** What the shared flags say, for a command that `startsRuns`. */
  readonly runOptions: RunOptions;
  /** Aborts when the process is told to end. */
  readonly signal: AbortSignal;
}

export interface Command {
  /** The words after the program's name, such as `agent list`. Empty for what runs when none is given. */
  readonly name: string;
  readonly summary: string;
  /** As in help: `<name>`, `[prompt...]`. */
  readonly arguments?: string;
  readonly flags?: readonly CommandFlag[];
  /** Also takes the flags that choose an agent, a model and limits. */
  readonly startsRuns?: boolean;
  /** Resolves to the exit code. A `TroupeError` is shown as one message, and exits with 2. */
  run(context: CommandContext): Promise<number>;
}

export const commandSlot = defineSlot<Command>('command');
