import type { Receipt, Run } from '@troupejs/core';
import type { Transcript } from './transcript.ts';

/** One run of a subagent, at any depth. */
export interface Child {
  readonly run: Run;
  readonly task: string;
  readonly transcript: Transcript;
  readonly startedAt: number;
  tokens: number;
  end?: { readonly at: number; readonly status: Receipt['status'] };
}
