import type { Message, Receipt, RunOptions, Usage } from '@troupejs/core';

export const FORMAT_VERSION = 1;

/** The `scope` of an agent that a program gave as a definition, so that no file's agent is taken for it. */
export const INLINE = 'inline';

/** The name of a `custom` record that holds a permission mode which the user chose during a run. */
export const MODE_CHANGE = 'chosen-mode';

export interface Header {
  readonly type: 'session';
  readonly version: number;
  readonly id: string;
  readonly cwd: string;
  /** What tells that folder from any other, whatever it is called later. */
  readonly folder?: string;
  readonly created: string;
  /** The start of the first message, and the first agent. Here so that a listing reads one line of each file. */
  readonly title: string;
  readonly agent: string;
  /** The session that it began as a copy of. */
  readonly forkOf?: string;
}

export type SavedOptions = Pick<RunOptions, 'model' | 'onlyModel' | 'effort' | 'permissions' | 'limits'>;

export type Step =
  /** `options` are the user's, on a top-level run. `parent` is the run that delegated, on any other. */
  | {
      type: 'run';
      time: string;
      agent: string;
      scope?: string;
      model: string;
      parent?: string;
      options?: SavedOptions;
      configRef?: string;
    }
  /** A tool's result is written when the tool ends, so results may be out of the order of their calls. */
  | { type: 'message'; message: Message }
  /** Written before the tool starts. */
  | { type: 'call'; callId: string }
  | { type: 'usage'; model: string; usage: Usage; costUsd: number | null }
  | { type: 'custom'; name: string; data: unknown }
  | { type: 'end'; receipt: Omit<Receipt, 'children' | 'text'> };

/** A line after the header. `conversation` is absent for the top-level one. */
export type SessionRecord = Readonly<Step & { run: string; conversation?: string }>;

/** In one pass, since a session may have thousands of conversations. The top-level one is under `undefined`. */
export function byConversation(records: readonly SessionRecord[]): Map<string | undefined, SessionRecord[]> {
  const groups = new Map<string | undefined, SessionRecord[]>();
  for (const record of records) {
    const group = groups.get(record.conversation) ?? [];
    group.push(record);
    groups.set(record.conversation, group);
  }
  return groups;
}
