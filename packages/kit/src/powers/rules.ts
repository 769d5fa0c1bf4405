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

/** Whether a layer refuses every such use of a tool, whatever the path or command. */
export function alwaysDenies(layer: PermissionLayer, tool: Pick<Tool, 'name'>, can: Capability): boolean {
  const decisive = layer.findLast((rule) => {
    const coversAll = isBlanket(rule) && rule.change === undefined && rule.readOnly === undefined;
    return isAbout(rule, tool.name, can) && (coversAll || rule.decision !== 'deny');
  });
  return decisive?.decision === 'deny';
}
