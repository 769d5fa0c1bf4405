import type { AgentDefinition, Receipt } from '@troupejs/core';

const MOST_REFUSALS = 5;

/** What a parent is told. The facts come from the receipt and stand first, so that the child's words cannot pose as them. */
export function reportOf(name: string, agent: AgentDefinition, receipt: Receipt): string {
  const { status, reason, denials, worktree, text } = receipt;
  const changed = [...new Set(filesChangedIn(receipt))];
  const facts = [
    `Subagent "${name}" (${agent.id}): ${status === 'limit' ? 'limit reached' : status}. ${reason ?? ''}`.trim(),
    'rejected' in agent && `It had no tools, because its definition did not load: ${String(agent.rejected)}`,
    changed.length > 0 && `Files changed: ${changed.join(', ')}`,
    worktree && `Its changes are in the worktree ${worktree.path}, on the branch ${worktree.branch}.`,
    ...denials.slice(0, MOST_REFUSALS).map((denial) => `Refused ${denial.tool}: ${denial.reason}`),
  ];
  const words = text ? `${status === 'done' ? '' : 'Its partial work:\n'}${text}` : 'It wrote no report.';
  return `${facts.filter(Boolean).join('\n')}\n\n${words}`;
}

function filesChangedIn({ filesChanged, children }: Receipt): string[] {
  return [...filesChanged, ...children.flatMap(filesChangedIn)];
}
