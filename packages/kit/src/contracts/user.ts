import { defineSlot, type CheckedCall, type Effect, type FileChange, type Message, type Run } from '@troupejs/core';
import { revealed } from '../text/index.ts';
import type { RuleScope } from './rule-book.ts';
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
  /** Allow rules that would cover this call and its like. Absent when there are no sensible ones. */
  readonly offer?: { readonly label: string; readonly rules: readonly string[] };
}

/** Who asks, why, and all that the call would touch, with nothing cut short or hidden. */
export function describeApproval({ call, chain, reason }: ApprovalRequest): string {
  const subjects = call.effects.map((effect) => subjectOf(effect, call.input));
  return revealed([`${chain.join(' > ')}: ${reason}`, ...subjects].join('\n'));
}

function subjectOf(effect: Effect, input: unknown): string {
  switch (effect.type) {
    case 'execute':
      return `$ ${effect.command}`;
    case 'network':
      return effect.target;
    case 'read':
    case 'write':
      return `${effect.type} ${effect.realPath ?? effect.path}`;
    default:
      return JSON.stringify(input, null, 2);
  }
}

export type ApprovalAnswer =
  | { type: 'once' }
  | { type: 'always' }
  /** Takes the `offer`. */
  | { type: 'rules'; scope: RuleScope }
  /** With a reason, it also answers the other questions of that turn. */
  | { type: 'refuse'; reason?: string }
  /** The mode or the rules have changed, so the call is judged again. */
  | { type: 'reconsider' };

/** The way to a person, which an interface provides to its conversations. A prompt ends when `run.signal` aborts. */
export interface User {
  /** Called for one request at a time, from any depth. */
  approve(request: ApprovalRequest): Promise<ApprovalAnswer>;
  /** One answer for each question, or `undefined` when the user declines. */
  answer?(questions: readonly Question[], run: Run): Promise<readonly string[] | undefined>;
}

export const userSlot = defineSlot<User>('user');

/** Sees a message that the user sends into a run under way, which no `run` hook does. It may refuse it, or add to it. */
export type MessageCheck = (text: string, run: Run) => Promise<{ readonly refusal?: string; readonly more?: Message }>;

export const messageCheckSlot = defineSlot<MessageCheck>('messageCheck');
