import { strictest, type CheckedCall, type Gate, type Run, type Verdict } from '@troupejs/core';
import { effectiveMode } from '@troupejs/kit/contracts';
import { assess } from './assess.ts';
import type { Judgement } from './judge.ts';
import { userLayer } from './rule-book.ts';
import { hasStandingChanged, noteStanding } from './standing.ts';

/** The inputs of the calls that a review let through. */
const reviewed = new WeakSet<object>();

/** Holds each part of a call to the user's rules, the agent's rules and the permission mode. */
export const gate: Gate = { name: 'permissions', honours: ['rules'], check };

async function check(call: CheckedCall, run: Run): Promise<Verdict> {
  noteStanding(call, run);
  const judgements = (await assess(call, run, userLayer(run))).map(({ judgement }) => judgement);
  const verdict = await settle(judgements, call, run);
  if (hasStandingChanged(call, run)) return check(call, run);
  if (verdict.decision !== 'ask' || !effectiveMode(run).neverAsk) return verdict;
  return { decision: 'deny', reason: `${verdict.reason} This agent's permission mode never asks.` };
}

/** A model's review settles a call only when nothing else in it is refused or needs the user. */
async function settle(judgements: readonly Judgement[], call: CheckedCall, run: Run): Promise<Verdict> {
  const verdict = strictest(judgements.filter((each) => each.decision !== 'review')) ?? { decision: 'allow' };
  const doubts = judgements.flatMap((each) => (each.decision === 'allow' ? [] : each.reason));
  if (verdict.decision === 'deny' || doubts.length === 0) return verdict;
  // Naming only one part would let a mild one stand for the others.
  const reason = [...new Set(doubts)].join('\n');
  if (verdict.decision === 'ask') return { ...verdict, reason };
  // A search that passed its review goes on to ask about each hit, and those are not reviewed one by one.
  if (call.probe) return reviewed.has(call.input as object) ? verdict : { decision: 'ask', reason };
  const outcome = await (await import('./review.ts')).review(call, run, reason);
  if (outcome.decision === 'allow') reviewed.add(call.input as object);
  return outcome;
}
