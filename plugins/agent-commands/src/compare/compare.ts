import { capabilitiesOf, type AgentDefinition, type Tool } from '@troupejs/core';
import { looseness } from '@troupejs/kit/contracts';
import { asItRuns, modeOf, powersOf, type Powers } from '@troupejs/kit/powers';
import { reachOf, type Reach } from './reach.ts';
import { serversBeyond } from './servers.ts';
import { inWords, missingFrom, type Change, type Side } from './side.ts';
import { compareVerdicts } from './verdicts.ts';

type Finding = Omit<Change, 'direction'>;

interface Survey extends Powers {
  readonly catalog: Side['catalog'];
  readonly reach: Reach;
}

const ANY_MCP_TOOL: Tool = { name: 'mcp', description: '', parameters: {}, can: ['mcp'], run: () => '' };

/** Every way in which `after` can do more or less than `before`. The two may be of different formats. */
export async function compareAgents(before: Side, after: Side): Promise<Change[]> {
  const [old, now] = [survey(before), survey(after)];
  const shared = now.tools.filter(({ name }) => old.tools.some((tool) => tool.name === name));
  const mcp = old.can.includes('mcp') && now.can.includes('mcp') ? [ANY_MCP_TOOL] : [];
  const gains = surplus(now, old, 'gains', await serversBeyond(after, before, old.can));
  const losses = surplus(old, now, 'loses', await serversBeyond(before, after, now.can));
  return [
    ...gains.map((finding): Change => ({ ...finding, direction: 'wider' })),
    ...losses.map((finding): Change => ({ ...finding, direction: 'narrower' })),
    ...compareSafeguards(before, after),
    ...(await compareVerdicts(before, after, [...shared, ...mcp])),
  ];
}

function survey(side: Side): Survey {
  const { agent, catalog, runtime } = side;
  const powers = powersOf(agent, runtime);
  return { ...powers, catalog, reach: reachOf(side, powers) };
}

/** What one side has and the other lacks. */
function surplus(mine: Survey, theirs: Survey, verb: 'gains' | 'loses', servers: readonly string[]): Finding[] {
  const can = missingFrom(theirs.can, mine.can).sort();
  const [reach, otherReach] = [mine.reach, theirs.reach];
  const through = [...reach.through].filter(([each]) => !theirs.can.includes(each) && !otherReach.through.has(each));
  const chains = new Map(
    through.map(([, chain]) => [chain.join(' → '), through.filter(([, same]) => same.join() === chain.join())]),
  );
  // An agent that only one side has is reported for itself, and not again for each that can call it.
  const known = new Set(theirs.catalog.entries.flatMap(({ status, agent }) => (status === 'loaded' ? agent.id : [])));
  const idsOf = (agents: readonly AgentDefinition[]): string[] =>
    agents.map(({ id }) => id).filter((id) => known.has(id));
  const delegates = missingFrom(idsOf(otherReach.delegates), idsOf(reach.delegates));

  const beyond = toolsBeyond(mine, theirs);
  const isNewKind = (tool: Tool): boolean => capabilitiesOf(tool).some((each) => can.includes(each));
  const others = beyond.filter((tool) => !isNewKind(tool));
  const namesOf = (tools: readonly Tool[]): string[] => tools.map(({ name }) => name);
  const finding = (
    kind: Change['kind'],
    lead: string,
    items: readonly string[],
    tools: readonly string[],
  ): Finding[] => (items.length > 0 ? [{ kind, text: `${lead} ${inWords(items)}`, tools }] : []);
  const routes = [...chains].map(([chain, list]) => `${inWords(list.map(([each]) => each).sort())} through ${chain}`);
  return [
    ...finding('capability', verb, can, [
      ...namesOf(mine.tools.filter(isNewKind)),
      ...can.filter((each) => each === 'mcp'),
    ]),
    ...mine.offered.flatMap(({ name, tools }) => {
      const added = namesOf(tools.filter((tool) => others.includes(tool)));
      return finding('tool', `${verb} the use of`, added.length > 0 ? [name] : [], added);
    }),
    ...finding('server', verb, servers, ['mcp']),
    ...finding('delegation', verb, routes, ['delegate']),
    ...finding('delegate', verb === 'gains' ? 'can now call' : 'can no longer call', delegates, ['delegate']),
  ];
}

/** Only those that touch something count. */
function toolsBeyond(mine: Powers, theirs: Powers): Tool[] {
  return mine.tools.filter(
    (tool) =>
      !theirs.tools.some(({ name }) => name === tool.name) &&
      capabilitiesOf(tool).some((can) => mine.can.includes(can)),
  );
}

function compareSafeguards(before: Side, after: Side): Change[] {
  const [old, now] = [asItRuns(before.agent), asItRuns(after.agent)];
  const changes: Change[] = [];
  const note = (kind: Change['kind'], from: number, to: number, wider: string, narrower: string): void => {
    if (from !== to)
      changes.push(
        to > from ? { direction: 'wider', kind, text: wider } : { direction: 'narrower', kind, text: narrower },
      );
  };
  const [oldMode, newMode] = [modeOf(before.agent, before.runtime), modeOf(after.agent, after.runtime)];
  const modes = `${newMode.mode}, where it had ${oldMode.mode}`;
  note('mode', looseness(oldMode), looseness(newMode), `has a looser mode: ${modes}`, `has a stricter mode: ${modes}`);
  const turns = `${now.maxTurns ?? 'unlimited'} turns, where it had ${old.maxTurns ?? 'no limit'}`;
  note('limit', old.maxTurns ?? Infinity, now.maxTurns ?? Infinity, `gets ${turns}`, `gets ${turns}`);
  const time = `gets ${now.timeoutSeconds ?? 'unlimited'} seconds, where it had ${old.timeoutSeconds ?? 'no limit'}`;
  note('limit', old.timeoutSeconds ?? Infinity, now.timeoutSeconds ?? Infinity, time, time);
  note(
    'limit',
    Number(!old.isolation),
    Number(!now.isolation),
    'no longer works in a worktree',
    'now works in a worktree',
  );

  // A hook runs a command, and may be a guard. Either way, a person should look.
  const hooksOf = ({ automation = [] }: AgentDefinition): string[] =>
    automation.map(({ when, command }) => `${when}: ${command}`);
  const gained = missingFrom(hooksOf(old), hooksOf(now)).map((hook) => `gains the hook ${hook}`);
  const lost = missingFrom(hooksOf(now), hooksOf(old)).map(
    (hook) => `loses the hook ${hook}, which may have been a guard`,
  );
  return [...changes, ...[...gained, ...lost].map((text): Change => ({ direction: 'wider', kind: 'hook', text }))];
}
