import { slots } from '@troupejs/core';
import { powersOf, type Powers } from '@troupejs/kit/powers';
import { inWords, missingFrom, type Change, type Side } from './side.ts';

/** What changes only when the agent is delegated to: whether it may delegate in turn, and what it has beyond its caller. */
export function compareAsChildren(before: Side, after: Side): Change[] {
  if (before.agent.mode === 'primary' || after.agent.mode === 'primary') return [];
  const describe = (direction: Change['direction'], lead: string, side: Side, other: Side): Change[] =>
    surplus(side, other).map((text) => ({ direction, kind: 'delegation', text: `${lead} ${text}` }));
  return [...describe('wider', 'may now', after, before), ...describe('narrower', 'may no longer', before, after)];
}

function surplus(side: Side, other: Side): string[] {
  const gainUnder = (caller?: Caller): string[] => missingFrom(abilitiesOf(other, caller), abilitiesOf(side, caller));
  const usual = gainUnder();
  const withAll = missingFrom(usual, gainUnder('all')).filter((name) => name === 'delegate');
  const withNone = missingFrom([...usual, ...withAll], gainUnder('none'));
  return [
    ...withAll.map(() => 'delegate as a subagent'),
    ...(withNone.length > 0 ? [`use what its caller lacks: ${inWords(withNone)}`] : []),
  ];
}

/** The tools that its caller has. Without one, the agent is in its usual place. */
type Caller = 'all' | 'none';

function abilitiesOf({ agent, runtime }: Side, caller?: Caller): string[] {
  const parents: Record<Caller, Pick<Powers, 'tools' | 'can'>> = {
    all: { tools: runtime.all(slots.tool), can: ['mcp'] },
    none: { tools: [], can: [] },
  };
  const { tools, can } = powersOf(agent, runtime, caller && parents[caller]);
  return [...can, ...tools.flatMap(({ name }) => (name === 'delegate' ? name : []))];
}
