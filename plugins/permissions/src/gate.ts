import { strictest, type CheckedCall, type Gate, type Run, type Verdict } from '@troupejs/core';
import { effectiveMode, isConfined, type PermissionLayer } from '@troupejs/kit/contracts';
import { actionsOf } from './actions.ts';
import { judge, type Judgement } from './judge.ts';
import { userLayer } from './user-rules.ts';

/** The inputs of the calls that a review let through. */
const reviewed = new WeakSet<object>();

/** Holds each part of a call to the user's rules, the agent's rules and the permission mode. */
export const gate: Gate = {
  name: 'permissions',
  honours: ['rules'],
  async check(call, run): Promise<Verdict> {
    const layers = [userLayer(run), ...(await agentLayers(call, run))];
    const setting = effectiveMode(run);
    const actions = await actionsOf(call, run);
    const judgements = await Promise.all(actions.map((action) => judge(action, layers, setting, { call, run })));
    const verdict = await settle(judgements, call, run);
    if (verdict.decision !== 'ask' || !setting.neverAsk) return verdict;
    return { decision: 'deny', reason: `${verdict.reason} This agent's permission mode never asks.` };
  },
};

/** A sandbox binds only the shell. A probe does not look for one, so that its answer is the same on every machine. */
async function agentLayers(call: CheckedCall, run: Run): Promise<readonly PermissionLayer[]> {
  const { permissions = [] } = run.agent;
  if (call.probe || call.tool.mcp || call.tool.name !== 'shell' || !(await isConfined(run))) return permissions;
  return permissions.map((layer) => layer.filter(({ unlessConfined }) => !unlessConfined));
}

/** A model's review settles a call only when nothing else in it is refused or needs the user. */
async function settle(judgements: readonly Judgement[], call: CheckedCall, run: Run): Promise<Verdict> {
  const verdict = strictest(judgements.filter((each) => each.decision !== 'review')) ?? { decision: 'allow' };
  const doubt = judgements.find((each) => each.decision === 'review');
  if (verdict.decision !== 'allow' || !doubt) return verdict;
  // A search that passed its review goes on to ask about each hit, and those are not reviewed one by one.
  if (call.probe) return reviewed.has(call.input as object) ? verdict : { decision: 'ask', reason: doubt.reason };
  const outcome = await (await import('./review.ts')).review(call, run, doubt.reason);
  if (outcome.decision === 'allow') reviewed.add(call.input as object);
  return outcome;
}
