import { matchesWildcard, type Capability, type Tool } from '@troupejs/core';
import type { PermissionLayer, PermissionRule, Subject } from '../contracts/index.ts';

/** Whether a rule is about everything of its kind, and not about some paths or commands. */
export function isBlanket({ subject }: PermissionRule): boolean {
  return subject === undefined || (subject.type === 'wildcard' && /^\*+$/.test(subject.pattern));
}

/** Whether a rule's subject means this agent, by its id or by its name in any format's spelling. */
export function namesAgent(subject: Subject, id: string): boolean {
  if (subject.type !== 'wildcard') return false;
  const pattern = subject.pattern.trim().toLowerCase();
  const slug = id.slice(id.indexOf(':') + 1);
  const names = [id, slug, slug.replace(/^.*:/, '')];
  return [pattern, pattern.replace(/[\s_]+/g, '-')].some((each) => names.some((name) => matchesWildcard(each, name)));
}

export function isAbout(rule: PermissionRule, tool: string, effect: PermissionRule['effect']): boolean {
  return (rule.tool === undefined || matchesWildcard(rule.tool, tool)) && (rule.effect ?? effect) === effect;
}

/** The rule that decides in each layer, which is the last one that applies. A layer in which none does has no say. */
export function decidingRules(
  layers: readonly PermissionLayer[],
  applies: (rule: PermissionRule) => boolean,
): PermissionRule[] {
  return layers.flatMap((layer) => layer.findLast(applies) ?? []);
}

/** Whether some layer refuses every such use of a tool, whatever the path or command. */
export function alwaysDenies(layers: readonly PermissionLayer[], tool: Pick<Tool, 'name'>, can: Capability): boolean {
  const deciding = decidingRules(layers, (rule) => {
    const coversAll = isBlanket(rule) && rule.change === undefined && rule.readOnly === undefined;
    return isAbout(rule, tool.name, can) && (coversAll || rule.decision !== 'deny');
  });
  return deciding.some(({ decision }) => decision === 'deny');
}
