import { matchesWildcard, strictest, type Effect, type Verdict } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { decidingRules, isBlanket } from '@troupejs/kit/powers';
import type { Action } from './actions.ts';
import { matchesSubject, type Scene } from './subjects.ts';

/** The rule that decides an action: the last match of each layer, and of those the strictest. */
export function decidingRule(
  layers: readonly PermissionLayer[],
  action: Action,
  scene: Scene,
): PermissionRule | undefined {
  // A redirection belongs to its command as well, so a layer that limits commands to some patterns has its say.
  const asCommand: Action = {
    effect: { type: 'execute', command: '' },
    command: { text: '>', disguises: [], literals: [], hasExpansions: false },
  };
  const views = action.through === 'redirection' ? [action, asCommand] : [action];
  const found = views.flatMap((view) => decidingRules(layers, (rule) => applies(rule, view, scene)));
  const verdicts = new Map<Verdict | undefined, PermissionRule>();
  for (const rule of found) {
    const { decision, text: reason, everyTime } = rule;
    if (decision === 'defer' || (decision === 'allow' && !mayApprove(rule, action))) continue;
    verdicts.set({ decision, reason, everyTime }, rule);
  }
  return verdicts.get(strictest([...verdicts.keys()]));
}

function mayApprove(rule: PermissionRule, { effect, indirect, through }: Action): boolean {
  // A target that only the shell can work out may be protected, or outside the workspace, where rules for files stop.
  if (through === 'redirection' && effect?.type === 'unspecified' && rule.effect === effect.can) return false;
  return !indirect || isBlanket(rule);
}

export function kindOf(effect: Effect | undefined): PermissionRule['effect'] {
  return effect?.type === 'unspecified' ? effect.can : effect?.type;
}

function applies(rule: PermissionRule, action: Action, scene: Scene): boolean {
  const { effect, through } = action;
  const { tool } = scene.call;
  const restrictive = rule.decision === 'deny' || rule.decision === 'ask';
  if (through === 'mention' && (rule.effect !== 'read' || isBlanket(rule))) return false;
  if (rule.tool !== undefined && (tool.mcp || !matchesWildcard(rule.tool, tool.name))) return false;
  // A tool that needs no grant is left alone by a rule against everything, and stopped only by one that means it.
  if (tool.implied && tool.can?.length === 0 && /^\**$/.test(rule.tool ?? '')) return false;
  if (rule.effect !== undefined && rule.effect !== kindOf(effect)) return false;

  // What a call leaves unsaid may be just what a restriction is about.
  const change = effect?.type === 'write' ? effect.change : undefined;
  if (rule.change !== undefined && (kindOf(effect) !== 'write' || (change ? change !== rule.change : !restrictive)))
    return false;
  if (rule.readOnly !== undefined && (effect?.type !== 'mcp' || effect.readOnly !== rule.readOnly)) return false;
  if (rule.subject === undefined || isBlanket(rule)) return true;
  if (effect?.type === 'unspecified' && rule.subject.type !== 'argument') return restrictive;
  return matchesSubject(rule.subject, action, scene, restrictive);
}
