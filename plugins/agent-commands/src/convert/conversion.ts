import { CAPABILITIES, slots, TroupeError, type AgentDefinition, type Catalog, type Runtime } from '@troupejs/core';
import type { AgentDraft, AgentWriter } from '@troupejs/kit/contracts';
import { asItRuns, isAbout, powersOf } from '@troupejs/kit/powers';
import { compareAgents } from '../compare/compare.ts';
import { inWords, type Change } from '../compare/side.ts';
import type { Rehearsal, Written } from '../write/rehearsal.ts';
import { aliasesOf } from '../write/writers.ts';
import { draftOf, nativeNames, withImplied } from './draft.ts';
import { refusePrivateValues } from './private-values.ts';

export interface Conversion extends Written {
  /** How its powers differ from the original's. */
  readonly changes: readonly Change[];
}

export interface Converter {
  readonly real: Runtime;
  readonly catalog: Catalog;
  readonly rehearsal: Rehearsal;
  readonly writer: AgentWriter;
  readonly allowsWider: boolean;
}

/** Writes an agent, loads it back, and takes away each tool through which it has widened, until none has. */
export async function convertAgent(found: AgentDefinition, converter: Converter): Promise<Conversion> {
  const { real, rehearsal, writer, allowsWider } = converter;
  if (found.blocked) throw new TroupeError('blocked-agent', `It cannot start as it is: ${found.blocked}`);
  const source = asAuthored(found, converter);
  const base = await draftOf(source, real);
  await refusePrivateValues(found, base, real);
  const attempt = async (draft: AgentDraft): Promise<Conversion> => {
    const written = await rehearsal.write(draft);
    return { ...written, changes: await changesBetween(source, written.agent, converter, draft.tools === 'all') };
  };
  const widenings = ({ changes }: Conversion): Change[] => changes.filter(({ direction }) => direction === 'wider');

  if (hasNoLimits(source, real)) {
    const conversion = await attempt({ ...base, tools: 'all', servers: [] });
    if (widenings(conversion).length === 0) return conversion;
  }
  const all = [...toolsEverywhere(source, real), 'mcp'];
  let kept = allowsWider || delegatesFreely(source) ? all : all.filter((tool) => tool !== 'delegate');
  for (;;) {
    const tools = nativeNames(kept, aliasesOf(writer, real), writer, allowsWider);
    const commands = kept.includes('shell') ? base.commands : undefined;
    const conversion = await attempt({ ...base, tools, commands, servers: kept.includes('mcp') ? base.servers : [] });
    const wider = widenings(conversion);
    if (allowsWider) return conversion;
    if (wider.length === 0) {
      if (!writer.needsATool || powersOf(conversion.agent, real).can.length > 0) return conversion;
      throw refusal(writer, 'would have no tools, and that tool may read an empty list as all of them');
    }
    const culprits = wider.flatMap(({ tools: through = [] }) => through).filter((tool) => kept.includes(tool));
    // An agent that cannot read is not a narrower one, but a useless one.
    const obstacles = wider.filter(
      ({ tools: through }) => !through || through.includes('read') || culprits.length === 0,
    );
    if (obstacles.length > 0) throw refusal(writer, inWords(obstacles.map(({ text }) => text)));
    // What it may no longer do itself, it must not get done by another.
    kept = kept.filter((tool) => !culprits.includes(tool) && tool !== 'delegate');
  }
}

function refusal({ format }: AgentWriter, consequence: string): TroupeError {
  return new TroupeError(
    'would-widen',
    `${format} cannot express its limits: there it ${consequence}. To accept that, add --allow-wider.`,
  );
}

/**
 * The definition without the rules and limits that its tool applies to every agent by default, which are that tool's and not the
 * author's; and moved into the rehearsal's project, so that both sides' paths start from one root.
 */
function asAuthored(agent: AgentDefinition, { real, rehearsal }: Converter): AgentDefinition {
  const isBuiltin = agent.source.scope === 'builtin';
  const isDefault = ({ origin }: { origin?: { path?: string; note?: string } }): boolean =>
    !isBuiltin && origin?.path === undefined && origin?.note?.endsWith('default') === true;
  const [from, to] = [real.environment, rehearsal.runtime.environment];
  const move = (text: string): string => {
    const root = (['projectRoot', 'home'] as const).find((key) => `${text}/`.startsWith(`${from[key]}/`));
    return root ? to[root] + text.slice(from[root].length) : text;
  };
  const permissions = agent.permissions?.map((layer) =>
    layer
      .filter((rule) => !isDefault(rule))
      .map(
        (rule) =>
          JSON.parse(JSON.stringify(rule), (_, value: unknown) =>
            typeof value === 'string' ? move(value) : value,
          ) as typeof rule,
      ),
  );
  const written = (limit: 'maxTurns' | 'timeoutSeconds'): number | undefined =>
    isDefault({ origin: agent.origins?.[limit] }) ? undefined : agent[limit];
  return { ...agent, permissions, maxTurns: written('maxTurns'), timeoutSeconds: written('timeoutSeconds') };
}

function hasNoLimits(agent: AgentDefinition, runtime: Runtime): boolean {
  const { tools, mcp } = asItRuns(agent);
  const isWhole = [tools, mcp].every(
    ({ base, rules }) => base !== 'none' && rules.every(({ grant, origin }) => grant || origin?.path === undefined),
  );
  return (
    isWhole &&
    powersOf(agent, runtime).can.length === CAPABILITIES.length &&
    toolsEverywhere(agent, runtime).includes('delegate')
  );
}

function delegatesFreely({ permissions = [], delegation }: AgentDefinition): boolean {
  const isNarrowed = permissions
    .flat()
    .some((rule) => isAbout(rule, 'delegate', 'delegate') && rule.decision !== 'allow' && rule.decision !== 'defer');
  return !isNarrowed && delegation?.capsChildren !== 'always';
}

/** The canonical tools that it has both at the top and as a child, wherever it may run. */
function toolsEverywhere(agent: AgentDefinition, runtime: Runtime): string[] {
  const asChild =
    agent.mode === 'all' && agent.delegation?.callable !== false
      ? powersOf(agent, runtime, { tools: runtime.all(slots.tool), can: CAPABILITIES }).tools
      : undefined;
  return powersOf(agent, runtime).tools.flatMap((tool) => (asChild?.includes(tool) === false ? [] : tool.name));
}

async function changesBetween(
  source: AgentDefinition,
  written: AgentDefinition,
  converter: Converter,
  hasAll: boolean,
): Promise<Change[]> {
  const {
    catalog,
    rehearsal: { runtime },
  } = converter;
  const target = asAuthored(written, { ...converter, real: runtime });
  const compare = (place: Partial<AgentDefinition>): Promise<Change[]> =>
    compareAgents(
      { agent: { ...source, ...place }, catalog, runtime },
      { agent: { ...target, ...place }, catalog, runtime },
    );
  // Formats differ most in what they let a child do, so an agent that can be both is compared as both.
  const asChild =
    source.mode === 'all' && source.delegation?.callable !== false ? await compare({ mode: 'subagent' }) : [];
  const both = [...(await compare({})), ...asChild.filter(({ direction }) => direction === 'wider')];
  const changes = [...new Map(both.map((change) => [change.text, change])).values()];
  const covers = (agent: AgentDefinition, tools: readonly string[] = []): boolean => {
    const held = withImplied(powersOf(agent, runtime).tools.map(({ name }) => name));
    return tools.every((tool) => held.includes(tool));
  };
  // Each format has built-in agents and spare tools of its own. Only what they add to an agent's reach counts.
  return changes.filter(({ kind, direction, tools }) => {
    if (kind === 'tool') return !hasAll && !covers(direction === 'wider' ? source : target, tools);
    return kind !== 'delegate';
  });
}
