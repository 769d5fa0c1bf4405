import type { Conversation, Run } from '@troupejs/core';
import { earlierSessionSlot } from '@troupejs/kit/contracts';
import { WORKTREE_EVENT, type WorktreeFacts } from './isolation.ts';
import { Member, type MemberFacts } from './member.ts';
import { reportOfKilled } from './report.ts';

const EVENT = 'subagent';

/** `finished`: it has written its `report`, which its parent has yet to hear. */
type Roll = MemberFacts & { readonly state: 'started' | 'finished' | 'reported'; readonly report?: string };

/** Puts a child's state on record with the session. */
export function announce(run: Run, { facts }: Member, state: Roll['state'], report?: string): void {
  run.emit({ type: 'custom', name: EVENT, data: { ...facts, state, report } satisfies Roll });
}

/** The children that a resumed conversation had, each with what its parent is still owed. */
export function earlierMembers({ id, services }: Conversation): { member: Member; owed?: string }[] {
  const earlier = services.find(earlierSessionSlot);
  if (!earlier) return [];
  const rolls = (earlier.events(id, EVENT) as readonly Roll[]).filter((roll) =>
    hasTexts(roll, 'name', 'session', 'agent'),
  );
  return [...new Map(rolls.map((roll) => [roll.name, roll])).values()].map(({ state, report, ...facts }) => {
    const member = new Member(facts, earlier.messages(facts.session));
    const worktrees = earlier.events(facts.session, WORKTREE_EVENT) as readonly WorktreeFacts[];
    member.worktree = worktrees.findLast((each) => hasTexts(each, 'path', 'branch'));
    return { member, owed: state === 'reported' ? undefined : (report ?? reportOfKilled(member, services)) };
  });
}

/** A damaged record may hold anything. */
function hasTexts(data: unknown, ...keys: string[]): boolean {
  return keys.every((key) => typeof Reflect.get(Object(data), key) === 'string');
}
