import { defineSlot, type FileChange, type RunOptions, type Runtime } from '@troupejs/core';

export interface Choice<Value extends string = string> {
  readonly value: Value;
  readonly label?: string;
  readonly hint?: string;
}

/** Questions to the user, in whichever interface is open. Each gives `undefined` when the user backs out. */
export interface Dialog {
  choose<Value extends string>(question: string, choices: readonly Choice<Value>[]): Promise<Value | undefined>;
  /** Space toggles each. */
  chooseMany(question: string, choices: readonly Choice[], chosen: readonly string[]): Promise<string[] | undefined>;
  text(question: string): Promise<string | undefined>;
  /** Shows the changes as diffs first. */
  confirm(question: string, changes?: readonly FileChange[]): Promise<boolean | undefined>;
  /** Shows `label` until the work ends. The signal aborts when the user gives up on it. */
  waitFor<T>(label: string, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  say(text: string): void;
}

/** What `/NAME ARGUMENT` does in the chat. A `TroupeError` is shown as one message, and the chat goes on. */
export interface ChatCommand {
  readonly name: string;
  readonly summary: string;
  run(context: {
    readonly runtime: Runtime;
    readonly dialog: Dialog;
    readonly argument: string;
    /** What the next message would be sent with. */
    readonly options: RunOptions;
  }): Promise<void>;
}

export const chatCommandSlot = defineSlot<ChatCommand>('chatCommand');
