import { defineSlot, type CheckedCall, type FileChange, type Run } from '@troupejs/core';
import type { Question } from './standard-tools.ts';

export interface ApprovalRequest {
  readonly call: CheckedCall;
  readonly run: Run;
  /** The names of the agents from the top down to the one that asks. */
  readonly chain: readonly string[];
  readonly reason: string;
  readonly changes: readonly FileChange[];
  /** What "always" would cover. Absent when that answer is not on offer. */
  readonly always?: string;
}

export type ApprovalAnswer = { type: 'once' } | { type: 'always' } | { type: 'refuse'; reason?: string };

/** The way to a person, which an interface provides to its conversations. A prompt ends when `run.signal` aborts. */
export interface User {
  /** Called for one request at a time, from any depth. */
  approve(request: ApprovalRequest): Promise<ApprovalAnswer>;
  /** One answer for each question, or `undefined` when the user declines. */
  answer?(questions: readonly Question[], run: Run): Promise<readonly string[] | undefined>;
}

export const userSlot = defineSlot<User>('user');
