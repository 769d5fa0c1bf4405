import type { CheckedCall, Gate, Run, Verdict } from '@troupejs/core';
import { effectiveMode, isConfined, type PermissionLayer } from '@troupejs/kit/contracts';
import { actionsOf } from './actions.ts';
import { judge, type Judgement } from './judge.ts';
import { userLayer } from './user-rules.ts';

/** The inputs of the calls that a review let through. */
const reviewed = new WeakSet<object>();

/** Holds each part of a call to the user's rules, the agent's rules and the permission mode. */
export const gate: Gate = {
  name: 'permissions',
  async check(call, run): Promise<Verdict> {
    const layers = [userLayer(run), ...(await agentLayers(call, run))];
    const setting = effectiveMode(run);
    const actions = await actionsOf(call, run);
    const judgements = await Promise.all(actions.map((action) => judge(action, layers, setting, { call, run })));
    const strictest = strictestOf(judgements);

    let verdict: Verdict;
    if (strictest.decision !== 'review') verdict = strictest;
    // A search that passed its review goes on to ask about each hit, and those are not reviewed one by one.
    else if (call.probe)
      verdict = reviewed.has(call.input as object) ? { decision: 'allow' } : { ...strictest, decision: 'ask' };
    else {
      verdict = await (await import('./review.ts')).review(call, run, strictest.reason);
      if (verdict.decision === 'allow') reviewed.add(call.input as object);
    }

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

function strictestOf(judgements: readonly Judgement[]): Judgement {
  const find = (decision: Judgement['decision']): Judgement | undefined =>
    judgements.find((each) => each.decision === decision);
  const insistent = judgements.find((each) => each.decision === 'ask' && each.everyTime);
  return find('deny') ?? insistent ?? find('ask') ?? find('review') ?? { decision: 'allow' };
}
