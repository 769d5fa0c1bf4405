import { defineSlot, TroupeError } from '@troupejs/core';
import type { AgentIdentity, Conversation, Message, Provision, Receipt, RunOptions, Runtime } from '@troupejs/core';

export interface SessionSummary {
  readonly id: string;
  readonly cwd: string;
  readonly agent: string;
  /** The name that the user gave it, or else the start of the first message. */
  readonly title: string;
  readonly updated: Date;
  /** These three are only in a `detailed` list, and only for the latest sessions. */
  readonly lastMessage?: string;
  readonly length?: number;
  readonly branch?: string;
}

export interface OpenedConversation {
  readonly conversation: Conversation;
  /** To send with each message: the user's choices, over those that a resumed conversation ran with. */
  readonly options: RunOptions;
  readonly warnings: readonly string[];
}

export interface SessionStore {
  /** Those of this folder, newest first. */
  list(options?: { readonly detailed?: boolean }): Promise<readonly SessionSummary[]>;
  /** The file that a top-level conversation is saved in. */
  pathOf?(conversation: string): string;
  resume(options: RunOptions, provide: readonly Provision[]): Promise<OpenedConversation>;
  /** By its id, the start of one, or `true` for the latest. It changes nothing, and the session may be open elsewhere. */
  read?(wanted: string | true): Promise<SavedSession>;
  /** Throws unless a new conversation can be saved under this id. */
  checkNewId?(id: string): Promise<void>;
  /** Every run of an agent, at any depth, in which its model answered: in this project or, for a user's agent, in any. */
  runsOf?(agent: AgentIdentity): Promise<{ readonly runs: readonly SavedRun[]; readonly warnings: readonly string[] }>;
}

export interface SavedSession extends EarlierSession {
  readonly id: string;
  /** Those of the top-level conversation, oldest first, each with what the user said to start it. */
  readonly runs: readonly { readonly id: string; readonly agent: string; readonly prompt?: string }[];
  readonly warnings: readonly string[];
}

export const sessionStoreSlot = defineSlot<SessionStore>('sessionStore');

/** As much of an id as is shown: the start of a random one, and all of one that the user made up. */
export function shortId(id: string): string {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(id) ? id.slice(0, 8) : id;
}

/** A new conversation or, with `options.resume`, a saved one. */
export async function openConversation(
  runtime: Runtime,
  options: RunOptions,
  provide: readonly Provision[] = [],
): Promise<OpenedConversation> {
  const { fork, sessionId, ...lasting } = options;
  const store = runtime.find(sessionStoreSlot);
  if (fork && options.resume === undefined) {
    throw new TroupeError('usage', '--fork branches a saved conversation. Name one with --resume ID or -c.');
  }
  if (sessionId !== undefined && options.resume !== undefined && !fork) {
    throw new TroupeError('usage', '--session-id names a new conversation. Leave it out, or add --fork.');
  }
  if (sessionId !== undefined) await store?.checkNewId?.(sessionId);
  if (options.resume === undefined) {
    return { conversation: runtime.open({ id: sessionId, provide }), options: lasting, warnings: [] };
  }
  if (store) return store.resume(options, provide);
  throw new TroupeError('no-sessions', 'Nothing can be resumed while the sessions plugin is off. Switch it on.');
}

/** One run of a subagent, before the conversation was resumed. */
export interface EarlierRun {
  readonly id: string;
  /** The id of the run that started it. */
  readonly parent: string;
  readonly agent: string;
  readonly model: string;
  readonly messages: readonly Message[];
  /** Absent when Troupe stopped before it ended. */
  readonly receipt?: Omit<Receipt, 'children' | 'text'>;
}

/** What a resumed conversation had done. `conversation` is the id of that one or of any below it. */
export interface EarlierSession {
  readonly created: Date;
  /** The dollars that are known to be spent, which still count against its budget. */
  readonly costUsd: number;
  /** The size of its latest request and answer. */
  readonly contextTokens?: number;
  messages(conversation: string): readonly Message[];
  /** At every depth, in the order that they started. */
  subagents?(): readonly EarlierRun[];
  /** The data of its `custom` events of one name, oldest first: how a plugin gets its state back. */
  events(conversation: string, name: string): readonly unknown[];
}

/** Provided to a resumed conversation. */
export const earlierSessionSlot = defineSlot<EarlierSession>('earlierSession');

/** What one run did with its tools, which are named as its model named them. */
export interface SavedRun {
  readonly session: string;
  readonly agent: string;
  /** A name for each call that passed the checkpoint. */
  readonly calls: readonly string[];
  readonly refused: readonly string[];
  readonly children: readonly SavedRun[];
}

/** For a command that opens a new conversation for each of many pieces of work. */
export function refuseSessionFlags({ resume, fork, sessionId }: RunOptions, piece: string): void {
  if (resume === undefined && !fork && sessionId === undefined) return;
  const advice = 'Leave out --resume, --continue, --fork and --session-id.';
  throw new TroupeError('usage', `Each ${piece} is a new conversation. ${advice}`);
}
