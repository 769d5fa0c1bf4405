import { defineSlot, type Conversation, type FileChange, type RunOptions, type Runtime } from '@troupejs/core';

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
  /** `initial` is there to be changed, where the interface can offer that. */
  text(question: string, options?: { readonly initial?: string }): Promise<string | undefined>;
  /** Shows the changes as diffs first. */
  confirm(question: string, changes?: readonly FileChange[]): Promise<boolean | undefined>;
  /** Shows `label` until the work ends. The signal aborts when the user gives up on it. */
  waitFor<T>(label: string, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  say(text: string): void;
}

/** The chat, as far as a command may see and direct it. All of it is about the conversation in front. */
export interface OpenChat {
  readonly conversation: Conversation;
  /** Whether an agent is at work in it. */
  readonly isBusy: boolean;
  /** Sends a message as if the user had typed it. */
  send(text: string): void;
  /** Puts text in the editor, for the user to change or send. */
  setDraft(text: string): void;
  /** The agent of this name or id answers from the next message. */
  switchAgent(name: string): Promise<void>;
  /**
   * Closes this conversation, and goes on with the saved one of that id or, without `resume`, with a new one.
   * The user is asked first if that would end any work. `false` when they decline.
   */
  switchConversation(next: NextConversation): Promise<boolean>;
  /** Shows changes to files as diffs, in a view that can be scrolled and searched. Resolves when the user closes it. */
  showChanges(title: string, changes: readonly FileChange[]): Promise<void>;
}

export interface NextConversation extends Pick<RunOptions, 'fork'> {
  readonly resume?: string;
  readonly draft?: string;
}

export interface ChatCommandContext {
  readonly runtime: Runtime;
  readonly dialog: Dialog;
  readonly argument: string;
  /** What the next message would be sent with. */
  readonly options: RunOptions;
  /** Absent when a program runs the command with no chat. */
  readonly chat?: OpenChat;
}

/**
 * What `/NAME ARGUMENT` does in the chat. A `TroupeError` is shown as one message, and the chat goes on.
 * Of two commands with one name, the one added last is used.
 */
export interface ChatCommand {
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly summary: string;
  /** A key that also runs it, such as `ctrl+t`. `escape escape` is Esc twice while nothing runs. */
  readonly key?: string;
  /** The arguments to suggest after its name. */
  complete?(runtime: Runtime): Promise<readonly Choice[]>;
  run(context: ChatCommandContext): Promise<void>;
}

export const chatCommandSlot = defineSlot<ChatCommand>('chatCommand');
