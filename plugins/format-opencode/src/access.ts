import { matchesWildcard, type AgentDefinition, type ToolRule, type ToolSelection } from '@troupejs/core';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import { closeOtherWays, coversEverything, rulesFor, type KeyedRule, type ToolNames } from '@troupejs/kit/formats';
import { mayNameMcp, WRITERS } from './layers.ts';
import type { Limits, Switch } from './limits.ts';
import { DEFAULTS, stacksOf, type Stack } from './stacks.ts';
import { OFFERED } from './vocabulary.ts';

export interface Access extends Pick<AgentDefinition, 'tools' | 'mcp'> {
  readonly layers: readonly PermissionLayer[];
  readonly doomLoop?: 'ask' | 'deny';
}

/** The levels are the defaults, a built-in's own limits, those of the configuration's top level, and the agent's. */
export function accessOf(
  levels: readonly Limits[],
  names: ToolNames,
  layersOf: (stack: Stack) => PermissionLayer[],
): Access {
  const stacks = stacksOf(levels);
  // Within a level `false` beats `permission`, but a later level that has rules for a tool wants it back.
  const switches = levels.flatMap((level) => [
    ...[...level.rules, ...level.moreRules]
      .filter(({ key, decision }) => level !== DEFAULTS && key !== '*' && decision !== 'deny')
      .map(asSwitch),
    ...level.switches,
  ]);
  const settle = (name: string): Switch | undefined => {
    const refusal = refusalOf(name, stacks);
    return refusal
      ? asSwitch(refusal)
      : switches.findLast(({ key }) => key === name || (/[*?]/.test(key) && matchesWildcard(key, name)));
  };
  const rulesOf = (name: string): ToolRule[] => {
    const found = settle(name);
    return found
      ? (names.find(name)?.tools ?? []).map((tool) => ({ grant: found.on, name: tool, origin: found.origin }))
      : [];
  };

  const settled = [...Object.keys(OFFERED), ...names.thirdParty].flatMap(rulesOf);
  const others = closeOtherWays(
    new Map(settled.filter(({ grant }) => !grant).map(({ name = '', origin = {} }) => [name, origin])),
  );
  // A third party's tool that is turned on by name outlasts the closing of its kind.
  const named = names.thirdParty.filter((name) => settle(name)?.key === name).flatMap(rulesOf);
  const doomLoops = stacks.map((stack) => rulesFor('doom_loop', stack).at(-1)?.decision);
  return {
    tools: { base: settle('*')?.on === false ? 'none' : 'all', rules: [...settled, ...others.rules, ...named] },
    mcp: selectMcp([...(stacks[0] ?? []).filter(coversEverything).map(asSwitch), ...switches], names),
    layers: [...stacks.flatMap(layersOf), others.layer].filter((layer) => layer.length > 0),
    doomLoop: (['deny', 'ask'] as const).find((decision) => doomLoops.includes(decision)),
  };
}

/** A tool whose last rule denies everything is not offered. */
function refusalOf(name: string, stacks: readonly Stack[]): KeyedRule | undefined {
  const under = (key: string): KeyedRule | undefined =>
    stacks
      .map((stack) => rulesFor(key, stack).at(-1))
      .find((rule) => rule?.decision === 'deny' && coversEverything(rule));
  const own = under(name);
  return Object.hasOwn(WRITERS, name) && own?.key !== name ? under('edit') : own;
}

function selectMcp(switches: readonly Switch[], names: ToolNames): ToolSelection {
  const rules = switches
    .filter(({ key }) => mayNameMcp(key, names))
    .map(({ on, key, origin }) => ({ grant: on, name: key, origin }));
  return { base: 'all', rules };
}

function asSwitch({ key, decision, origin }: KeyedRule): Switch {
  return { key, on: decision !== 'deny', origin };
}
