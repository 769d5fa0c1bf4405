import { defineSlot, TroupeError } from '@troupejs/core';
import type { Conversation, Message, Provision, RunOptions, Runtime } from '@troupejs/core';

export interface SessionSummary {
  readonly id: string;
  readonly cwd: string;
  readonly agent: string;
  /** The start of the first message. */
  readonly title: string;
  readonly updated: Date;
}

export interface OpenedConversation {
  readonly conversation: Conversation;
  /** To send with each message: the user's choices, over those that a resumed conversation ran with. */
  readonly options: RunOptions;
  readonly warnings: readonly string[];
}

export interface SessionStore {
  /** Those of this folder, newest first. */
  list(): Promise<readonly SessionSummary[]>;
  /** The file that a top-level conversation is saved in. */
  pathOf?(conversation: string): string;
  resume(options: RunOptions, provide: readonly Provision[]): Promise<OpenedConversation>;
}

export const sessionStoreSlot = defineSlot<SessionStore>('sessionStore');

/** A new conversation or, with `options.resume`, a saved one. */
export async function openConversation(
  runtime: Runtime,
  options: RunOptions,
  provide: readonly Provision[] = [],
): Promise<OpenedConversation> {
  if (options.resume === undefined) return { conversation: runtime.open({ provide }), options, warnings: [] };
  const store = runtime.find(sessionStoreSlot);
  if (store) return store.resume(options, provide);
  throw new TroupeError('no-sessions', 'Nothing can be resumed while the sessions plugin is off. Switch it on.');
}

/** What a resumed conversation had done. `conversation` is the id of that one or of any below it. */
export interface EarlierSession {
  readonly created: Date;
  /** The dollars that are known to be spent, which still count against its budget. */
  readonly costUsd: number;
  messages(conversation: string): readonly Message[];
  /** The data of its `custom` events of one name, oldest first: how a plugin gets its state back. */
  events(conversation: string, name: string): readonly unknown[];
}

/** Provided to a resumed conversation. */
export const earlierSessionSlot = defineSlot<EarlierSession>('earlierSession');
