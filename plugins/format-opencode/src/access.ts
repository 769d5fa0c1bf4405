import { matchesWildcard, type AgentDefinition, type Environment, type Origin, type ToolRule } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import {
  closeOtherWays,
  coversEverything,
  describeRule,
  expandHome,
  keyedLayers,
  keyedMcpLayer,
  RULE_TARGETS,
  rulesFor,
} from '@troupejs/kit/formats';
import type { KeyedRule, ToolNames } from '@troupejs/kit/formats';
import { deferring, type Limits, type Rule, type Switch } from './limits.ts';
import { OFFERED } from './vocabulary.ts';

type Access = Pick<AgentDefinition, 'tools' | 'mcp' | 'permissions' | 'native'>;

const origin: Origin = { note: "OpenCode's default" };
const DEFAULTS: Limits = {
  switches: [{ key: 'question', on: false, origin }],
  rules: [
    { key: 'external_directory', decision: 'ask', origin },
    { key: 'doom_loop', decision: 'ask', origin },
    { key: 'read', pattern: '*.env', decision: 'ask', origin },
    { key: 'read', pattern: '*.env.*', decision: 'ask', origin },
    { key: 'read', pattern: '*.env.example', decision: 'defer', origin },
  ],
  moreRules: [],
};

const WRITERS = ['write', 'patch'];

/** Each level is one or more merged definitions: a built-in, the configuration's top level, the agent's own. */
export function accessOf(levels: readonly Limits[], names: ToolNames, environment: Environment): Access {
  const all = [DEFAULTS, ...levels];
  const stacks = stacksOf(all);
  // Within a level `false` beats `permission`, but a later level that has rules for a tool wants it back.
  const switches = all.flatMap(({ switches: own, rules, moreRules }): Switch[] => [
    ...[...rules, ...moreRules]
      .filter(({ key, decision }) => key !== '*' && decision !== 'deny')
      .map((rule) => ({ ...rule, on: true })),
    ...own,
  ]);
  const refusalOf = (key: string): KeyedRule | undefined =>
    stacks
      .map((stack) => rulesFor(key, stack).at(-1))
      .find((rule) => rule?.decision === 'deny' && coversEverything(rule));
  const settle = (name: string): Switch | undefined => {
    const ownRefusal = WRITERS.includes(name) ? refusalOf(name) : undefined;
    const refusal = WRITERS.includes(name)
      ? (refusalOf('edit') ?? (ownRefusal?.key === name ? ownRefusal : undefined))
      : refusalOf(name);
    return refusal ? { ...refusal, on: false } : switches.findLast(({ key }) => matchesWildcard(key, name));
  };

  const table = [...Object.entries(OFFERED), ...names.thirdParty.map((name) => [name, [name]] as const)];
  const settled = table.flatMap(([name, tools]) => {
    const found = settle(name);
    return found
      ? tools.map((tool) => ({ grant: found.on, name: tool, origin: found.origin, isNamed: found.key === name }))
      : [];
  });
  const others = closeOtherWays(new Map(settled.flatMap((rule) => (rule.grant ? [] : [[rule.name, rule.origin]]))));
  const toRule = ({ grant, name, origin: from }: ToolRule): ToolRule => ({ grant, name, origin: from });
  const namedOwn = settled.filter(({ name, isNamed }) => isNamed && names.thirdParty.includes(name));
  const mcpRules = [
    ...(stacks[0] ?? [])
      .filter((rule) => rule.origin !== origin && coversEverything(rule))
      .map((rule) => ({ ...rule, on: rule.decision !== 'deny' })),
    ...switches,
  ].filter(({ key }) => !names.find(key));

  return {
    tools: {
      base: settle('*')?.on === false ? 'none' : 'all',
      rules: [...settled.map(toRule), ...others.rules, ...namedOwn.map(toRule)],
    },
    mcp: { base: 'all', rules: mcpRules.map(({ on, key, origin: from }) => ({ grant: on, name: key, origin: from })) },
    permissions: [...stacks.flatMap((stack) => layersOf(stack, names, environment)), others.layer].filter(
      (layer) => layer.length > 0,
    ),
    native: {
      doomLoop: ['deny', 'ask'].find((decision) =>
        stacks.some((stack) => rulesFor('doom_loop', stack).at(-1)?.decision === decision),
      ),
    },
  };
}

/**
 * Ordered lists of rules, of which a call must pass every one. There is a second when a level uses both versions'
 * keys, and one more without an untrusted project's rules, so that those cannot lift what the user set.
 */
function stacksOf(levels: readonly Limits[]): Rule[][] {
  const preferring = (first: 'rules' | 'moreRules', second: 'rules' | 'moreRules'): Rule[] =>
    levels.flatMap((level) => (level[first].length > 0 ? level[first] : level[second]));
  const isMixed = levels.some(({ rules, moreRules }) => rules.length > 0 && moreRules.length > 0);
  const stacks = [preferring('rules', 'moreRules'), ...(isMixed ? [preferring('moreRules', 'rules')] : [])];
  const floors = stacks.filter((stack) => stack.some(({ isUntrusted }) => isUntrusted));
  return [...stacks, ...floors.map((stack) => stack.filter(({ isUntrusted }) => !isUntrusted))];
}

function layersOf(stack: readonly Rule[], names: ToolNames, environment: Environment): PermissionLayer[] {
  const byName = [
    ...['todowrite', 'todoread', 'question', 'lsp'].map((name) => [name, OFFERED[name] ?? []] as const),
    ...names.thirdParty.map((name) => [name, [name]] as const),
  ];
  const targets = {
    ...Object.fromEntries(byName.map(([name, tools]) => [name, tools.map((tool) => ({ tool }))])),
    ...RULE_TARGETS,
  };
  // OpenCode has only `edit` for these tools, but a refusal written under their own names is plainly meant.
  const forWriters = stack.filter(({ key }) => WRITERS.includes(key)).map(deferring);
  return [
    ...keyedLayers(stack, targets, environment),
    ...keyedLayers(forWriters, { write: { tool: 'write' }, patch: { tool: 'patch' } }, environment),
    keyedMcpLayer(stack.filter((rule) => rule.origin !== origin && !names.find(rule.key))),
    rulesFor('external_directory', stack).flatMap((rule) => outside(rule, environment)),
  ];
}

/** Being allowed outside the project approves reading there. A write still needs its own approval. */
function outside(rule: KeyedRule, { home }: Environment): PermissionRule[] {
  const common = {
    subject: { type: 'outside', pattern: rule.pattern && expandHome(rule.pattern, home) },
    text: describeRule(rule),
    origin: rule.origin,
  } as const;
  return [
    { ...common, effect: 'read', decision: rule.decision },
    { ...common, effect: 'write', decision: deferring(rule).decision },
  ];
}
