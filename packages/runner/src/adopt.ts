import {
  atTop,
  type AgentDefinition,
  type Diagnostic,
  type LoadResult,
  type Refiner,
  type Settings,
} from '@troupejs/core';
import type { SetUp } from '@troupejs/kit/contracts';
import { isDefinition } from '@troupejs/kit/formats';
import { bind, withDefaults } from '@troupejs/kit/powers';
import { didYouMean } from '@troupejs/kit/text';
import { DEFAULT_AGENT_ID } from './default-agent.ts';
import { FORMAT_FOLDERS } from './plugins/first-party.ts';

/** Puts the default agent, and the built-in modes, under the set-up of every format. */
export function adoption(settings: Settings): Refiner {
  return (results) => {
    const all = results.flatMap(({ setUp }) => setUp ?? []);
    const adopted = byNearness(all.filter(({ format }) => settings.adopt?.includes(format) ?? true));
    const nearest = adopted[0]?.presence;
    const refined = results.map((result): LoadResult => ({
      ...result,
      favoured: nearest !== undefined && result.setUp?.presence === nearest,
      agents: result.agents.map((agent) =>
        isDefinition(agent) && adopts(agent) ? adopt(agent, adopted, settings) : agent,
      ),
    }));
    return [...refined, { agents: [], diagnostics: unknownFormats(settings.adopt ?? [], all) }];
  };
}

/** Where two formats set one thing, the project's beats the user's. */
function byNearness(setUps: readonly SetUp[]): SetUp[] {
  return (['project', 'user', undefined] as const).flatMap((place) =>
    setUps.filter(({ presence }) => presence === place),
  );
}

function adopts({ adopts: says, source, mode }: AgentDefinition): boolean {
  return (says ?? source.scope === 'builtin') && mode !== 'subagent';
}

/** Only at the top level. As a child it is bound by what binds its parent, and no more. */
function adopt(agent: AgentDefinition, setUps: readonly SetUp[], settings: Settings): AgentDefinition {
  // In reverse, because of two variables with one name the later counts.
  const bound = bind(atTop(agent), setUps.toReversed());
  const top = setUps.reduce((so, { defaults }) => ({ ...so, ...withDefaults(so, defaults, settings) }), bound);
  const { id, name: _name, aliases: _aliases, source: _source, asTop: _asTop, ...fields } = top;
  const prompt = [top.prompt, ...setUps.map(({ defaults }) => defaults?.prompt)].filter(Boolean).join('\n\n');
  const isDefault = id === DEFAULT_AGENT_ID;
  const delegation = isDefault ? { ...top.delegation, builtins: builtinsFor(top, setUps) } : top.delegation;
  // Text added to an empty prompt that replaces the base prompt would replace it.
  return { ...agent, asTop: { ...fields, delegation, prompt: top.promptMode === 'replace' ? top.prompt : prompt } };
}

/** Those of the formats in use, nearest first, which is the order in which a name that several have is looked up. */
function builtinsFor({ delegation }: Pick<AgentDefinition, 'delegation'>, setUps: readonly SetUp[]): string[] {
  const used = setUps.filter(({ presence }) => presence !== undefined).flatMap(({ builtins = [] }) => builtins);
  return [...(delegation?.builtins ?? []), ...used];
}

/** A slip in the list would drop a format's limits. */
function unknownFormats(names: readonly string[], installed: readonly SetUp[]): Diagnostic[] {
  const known = [...new Set([...Object.keys(FORMAT_FOLDERS), ...installed.map(({ format }) => format)])];
  return names
    .filter((name) => !known.includes(name))
    .map((name) => {
      const hint = didYouMean(name, known) || ` The formats are ${known.join(', ')}.`;
      return {
        severity: 'error',
        code: 'unknown-format',
        message: `"adopt" in the configuration names "${name}", which is no format.${hint}`,
      };
    });
}
