import type { Origin } from '@troupejs/core';
import type { Limits, Rule } from './limits.ts';

const origin: Origin = { note: "OpenCode's default" };

export const ENV_FILE_RULES: readonly Rule[] = [
  { key: 'read', pattern: '*.env', decision: 'ask', origin },
  { key: 'read', pattern: '*.env.*', decision: 'ask', origin },
  { key: 'read', pattern: '*.env.example', decision: 'defer', origin },
];

export const DEFAULTS: Limits = {
  switches: [{ key: 'question', on: false, origin }],
  rules: [
    { key: 'external_directory', decision: 'ask', origin },
    { key: 'doom_loop', decision: 'ask', origin },
    ...ENV_FILE_RULES,
  ],
  moreRules: [],
};

/** Ordered rules, of which the last match decides. A call must pass every stack. */
export type Stack = readonly Rule[];

/**
 * There is a second stack when a level uses the keys of both versions, and one more without an untrusted project's
 * rules, so that those cannot lift what the user set.
 */
export function stacksOf(levels: readonly Limits[]): Stack[] {
  const preferring = (first: 'rules' | 'moreRules', second: 'rules' | 'moreRules'): Stack =>
    levels.flatMap((level) => (level[first].length > 0 ? level[first] : level[second]));
  const isMixed = levels.some(({ rules, moreRules }) => rules.length > 0 && moreRules.length > 0);
  const stacks = [preferring('rules', 'moreRules'), ...(isMixed ? [preferring('moreRules', 'rules')] : [])];
  const floors = stacks.filter((stack) => stack.some(({ isUntrusted }) => isUntrusted));
  return [...stacks, ...floors.map((stack) => stack.filter(({ isUntrusted }) => !isUntrusted))];
}

/** As in a deep merge of maps, a pattern that is given again keeps its first place in the order. */
export function mergeLimits(all: readonly Limits[]): Limits {
  const rules: Rule[] = [];
  for (const later of all) {
    const earlier = [...rules];
    for (const rule of later.rules) {
      const same = earlier.findLast(
        ({ key, pattern }) => key === rule.key && pattern !== undefined && pattern === rule.pattern,
      );
      rules.splice(same ? rules.indexOf(same) + 1 : rules.length, 0, rule);
    }
  }
  return {
    switches: all.flatMap(({ switches }) => switches),
    rules,
    moreRules: all.flatMap(({ moreRules }) => moreRules),
  };
}
