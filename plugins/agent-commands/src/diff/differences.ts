import { relative } from 'node:path';
import { TroupeError, type AgentDefinition, type Catalog, type Runtime } from '@troupejs/core';
import { surveyTrust } from '@troupejs/kit/contracts';
import { powersOf } from '@troupejs/kit/powers';
import { compareAgents } from '../compare/compare.ts';
import { compareAsChildren } from '../compare/as-child.ts';
import { inWords, missingFrom, type Change, type Side } from '../compare/side.ts';

export interface Difference extends Change {
  /** `null` for the project as a whole. */
  readonly agent: string | null;
  readonly name: string;
}

export async function differencesBetween(before: Runtime, after: Runtime): Promise<Difference[]> {
  const differences = await ofProject(before, after);
  const [oldCatalog, newCatalog] = [await before.agents.latest(), await after.agents.latest()];
  const [old, now] = [runnable(oldCatalog), runnable(newCatalog)];
  for (const [id, agent] of new Map([...old, ...now])) {
    const [was, is] = [old.get(id), now.get(id)];
    let changes: Change[];
    if (was && is) {
      const from = { agent: was, catalog: oldCatalog, runtime: before };
      const to = { agent: is, catalog: newCatalog, runtime: after };
      changes = [...(await compareAgents(from, to)), ...compareAsChildren(from, to)];
    } else if (is) {
      const can = inWords(powersOf(is, after).can.toSorted()) || 'no power but to answer';
      changes = [{ direction: 'wider', kind: 'agent', text: `is new, with ${can}` }];
    } else changes = [{ direction: 'narrower', kind: 'agent', text: 'is gone, or no longer loads' }];
    differences.push(...changes.map((change) => ({ agent: id, name: agent.name, ...change })));
  }
  return [...differences, ...(await ofDefaultAgent(before, after))];
}

/** What a run with no flag can do changes with the agent that it picks, though no agent has changed. */
async function ofDefaultAgent(before: Runtime, after: Runtime): Promise<Difference[]> {
  const [old, now] = [await defaultOf(before), await defaultOf(after)];
  if (!old || !now || old.agent.id === now.agent.id) return [];
  const name = `The default agent, now ${now.agent.id} instead of ${old.agent.id},`;
  return (await compareAgents(old, now)).map((change) => ({ agent: null, name, ...change }));
}

async function defaultOf(runtime: Runtime): Promise<Side | undefined> {
  const catalog = await runtime.agents.latest();
  try {
    return { agent: catalog.find(), catalog, runtime };
  } catch (error) {
    if (TroupeError.is(error)) return undefined;
    throw error;
  }
}

function runnable({ entries }: Catalog): Map<string, AgentDefinition> {
  return new Map(entries.flatMap(({ status, agent }) => (status === 'loaded' ? [[agent.id, agent]] : [])));
}

/** What needs the user's trust is a power by definition. The ceiling of the project's own settings is the other half. */
async function ofProject(before: Runtime, after: Runtime): Promise<Difference[]> {
  const [old, now] = [await wishesOf(before), await wishesOf(after)];
  const [oldCeiling, newCeiling] = [ceilingOf(before), ceilingOf(after)];
  const as = (direction: Change['direction'], lead: string, items: readonly (string | undefined)[]): Difference[] =>
    items.map((item) => ({ agent: null, name: 'The project', direction, kind: 'project', text: `${lead} ${item}` }));
  const changed = [...now]
    .filter(([wish, content]) => old.has(wish) && old.get(wish) !== content)
    .map(([wish]) => wish);
  return [
    ...as('wider', 'now wants to', missingFrom([...old.keys()], [...now.keys()])),
    ...as('wider', 'has changed how it would', changed),
    ...as('narrower', 'no longer wants to', missingFrom([...now.keys()], [...old.keys()])),
    ...as(
      'wider',
      'no longer sets',
      missingFrom(newCeiling, oldCeiling).filter((item) => !isTightened(item, before, after)),
    ),
    ...as(
      'narrower',
      'now sets',
      missingFrom(oldCeiling, newCeiling).filter((item) => !isTightened(item, after, before)),
    ),
  ];
}

async function wishesOf(runtime: Runtime): Promise<Map<string, string>> {
  const { projectRoot } = runtime.environment;
  const portable = (text: string): string => text.replaceAll(projectRoot, '.');
  const requests = await surveyTrust(runtime);
  return new Map(
    requests.map(({ path, summary, content }) => [
      `${portable(summary)} (${relative(projectRoot, path)})`,
      portable(JSON.stringify(content ?? null)),
    ]),
  );
}

function ceilingOf({ environment }: Runtime): string[] {
  const { permissions: { ask = [], deny = [], sandbox } = {}, limits = {} } = environment.settings;
  return [
    ...deny.map((rule) => `deny ${rule}`),
    ...ask.map((rule) => `ask ${rule}`),
    ...(sandbox ? ['the sandbox'] : []),
    ...Object.entries(limits).map(([name, value]) => `${name} to ${value}`),
  ];
}

/** Whether the limit that an item of the ceiling names is lower on the second side. */
function isTightened(item: string, first: Runtime, second: Runtime): boolean {
  const valueIn = ({ environment }: Runtime): number =>
    Object.entries(environment.settings.limits ?? {}).find(([name]) => item.startsWith(`${name} to `))?.[1] ?? Infinity;
  return valueIn(second) < valueIn(first);
}
