import type { Environment } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { describeRule, expandHome, keyedLayers, keyedMcpLayer, RULE_TARGETS, rulesFor } from '@troupejs/kit/formats';
import type { KeyedRule, ToolNames } from '@troupejs/kit/formats';
import { deferring, GUARDS } from './limits.ts';
import type { Stack } from './stacks.ts';

/** OpenCode has only `edit` for these tools, but a refusal written under their own names is plainly meant. */
export const WRITERS = { write: { tool: 'write' }, patch: { tool: 'patch' } };

/** Gives the function that turns a stack into permission layers. */
export function layerBuilder(names: ToolNames, environment: Environment): (stack: Stack) => PermissionLayer[] {
  const byName = ['todowrite', 'todoread', 'question', 'lsp', ...names.thirdParty].map(
    (name) => [name, names.find(name)?.tools.map((tool) => ({ tool })) ?? []] as const,
  );
  const targets = { ...Object.fromEntries(byName), ...RULE_TARGETS };
  const build = (stack: Stack): PermissionLayer[] => [
    ...keyedLayers(stack, targets, environment),
    ...keyedLayers(stack.filter(({ key }) => Object.hasOwn(WRITERS, key)).map(deferring), WRITERS, environment),
    keyedMcpLayer(stack.filter(({ key }) => mayNameMcp(key, names))),
    rulesFor('external_directory', stack).flatMap((rule) => outside(rule, environment)),
  ];

  // Most agents add no rule to the shared ones, and there may be thousands.
  let last: { readonly stack: Stack; readonly layers: PermissionLayer[] } | undefined;
  return (stack) => {
    if (last?.stack.length !== stack.length || last.stack.some((rule, at) => rule !== stack[at]))
      last = { stack, layers: build(stack) };
    return last.layers;
  };
}

export function mayNameMcp(key: string, names: ToolNames): boolean {
  return !names.find(key) && !GUARDS.includes(key);
}

/** Being allowed outside the project approves reading there. A write still needs its own approval. */
function outside(rule: KeyedRule, { home }: Environment): PermissionRule[] {
  const subject = { type: 'outside', pattern: rule.pattern && expandHome(rule.pattern, home) } as const;
  const [text, origin] = [describeRule(rule), rule.origin];
  return [
    { effect: 'read', decision: rule.decision, subject, text, origin },
    { effect: 'write', decision: deferring(rule).decision, subject, text, origin },
  ];
}
