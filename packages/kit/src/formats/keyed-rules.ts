import { matchesWildcard, type Environment, type Origin } from '@troupejs/core';
import type { PermissionLayer, PermissionRule, Subject } from '../contracts/permissions.ts';
import type { Field } from './field.ts';
import * as types from './value-types.ts';

/** One rule of a `permission` map, such as `bash: { "git *": allow }`. Of those that match, the last decides. */
export interface KeyedRule {
  /** A wildcard for what the rule governs. */
  readonly key: string;
  /** Absent when the key has one action for everything. */
  readonly pattern?: string;
  readonly decision: PermissionRule['decision'];
  readonly origin: Origin;
}

/** What one key governs, and what its patterns are matched against: by default the values that a call touches. */
export interface RuleTarget extends Pick<PermissionRule, 'tool' | 'effect'> {
  /** Match this argument of the canonical tool instead. */
  readonly argument?: string;
}

/** The usual keys. `read` guards paths from every tool, and `edit` governs every way of writing. */
export const RULE_TARGETS = {
  bash: { effect: 'execute' },
  read: { tool: 'read', effect: 'read' },
  edit: { effect: 'write' },
  list: { tool: 'list' },
  glob: { tool: 'glob', argument: 'pattern' },
  grep: { tool: 'grep', argument: 'pattern' },
  webfetch: { tool: 'web_fetch' },
  websearch: { tool: 'web_search', argument: 'query' },
  task: { effect: 'delegate' },
  skill: { tool: 'skill', argument: 'name' },
} as const satisfies Record<string, RuleTarget>;

export const ruleAction = types.oneOf('allow', 'ask', 'deny');

/** Reads one action for everything, or a map of keys to an action or to a map of patterns, in written order. */
export function readKeyedRules(field: Field): KeyedRule[] {
  const read = (action: Field, key: string, pattern?: string): KeyedRule[] => {
    const decision = action.strict(ruleAction);
    return decision ? [{ key: key.trim(), pattern, decision, origin: action.origin }] : [];
  };
  if (!types.map.read(field.value)) return read(field, '*');
  field.strict(types.map);
  return field.entries().flatMap((entry) => {
    if (!types.map.read(entry.value)) return read(entry, entry.key);
    entry.strict(types.map);
    return entry.entries().flatMap((inner) => read(inner, entry.key, inner.key));
  });
}

export function rulesFor(key: string, rules: readonly KeyedRule[]): KeyedRule[] {
  return rules.filter(
    (rule) =>
      rule.key === key || (/[*?A-Z]/.test(rule.key) && matchesWildcard(rule.key.toLowerCase(), key.toLowerCase())),
  );
}

export function coversEverything({ pattern = '*' }: KeyedRule): boolean {
  return /^\*+$|^\*\*\/\*$/.test(pattern);
}

export function describeRule({ key, pattern, decision }: KeyedRule): string {
  const action = decision === 'defer' ? 'allow' : decision;
  return pattern === undefined ? `${key}: ${action}` : `${key} "${pattern}": ${action}`;
}

export function expandHome(pattern: string, home: string): string {
  return pattern.replace(/^(~|\$HOME)(?=\/|$)/, () => home);
}

/** A layer for each key that has rules, because a rule under one key never lifts a rule under another. */
export function keyedLayers(
  rules: readonly KeyedRule[],
  targets: Readonly<Record<string, RuleTarget | readonly RuleTarget[]>>,
  { projectRoot, home }: Environment,
): PermissionLayer[] {
  const toRule = (rule: KeyedRule, { tool, effect, argument }: RuleTarget): PermissionRule => {
    const { decision, origin } = rule;
    const pattern = expandHome(rule.pattern ?? '*', home);
    const subject: Subject = argument
      ? { type: 'argument', name: argument, pattern }
      : { type: 'wildcard', pattern, base: projectRoot };
    // With both, a lone action is about the tool, and a pattern guards its paths from every tool.
    const reach = tool && effect ? (rule.pattern === undefined ? { tool } : { effect }) : { tool, effect };
    return {
      decision,
      origin,
      text: describeRule(rule),
      subject: coversEverything(rule) ? undefined : subject,
      ...reach,
    };
  };
  return Object.entries(targets)
    .map(([key, target]) => rulesFor(key, rules).flatMap((rule) => [target].flat().map((each) => toRule(rule, each))))
    .filter((layer) => layer.length > 0);
}

/** The rules whose keys may name MCP tools, as a layer. */
export function keyedMcpLayer(rules: readonly KeyedRule[]): PermissionLayer {
  return rules.filter(coversEverything).map((rule) => ({
    decision: rule.decision,
    effect: 'mcp',
    subject: { type: 'wildcard', pattern: rule.key },
    text: describeRule(rule),
    origin: rule.origin,
  }));
}
