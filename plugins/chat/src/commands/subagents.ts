import type { Chat } from '../chat.ts';
import type { Child } from '../conversation/child.ts';
import { dotted } from '../terminal/layout.ts';
import { askerOf } from '../views/approval.ts';
import { factsOf } from '../views/tree.ts';

export async function showSubagents({ tab, dialogs, theme }: Chat): Promise<void> {
  const children = tab.team.list();
  if (children.length === 0) return tab.transcript.tell('info', 'No subagent has run since this conversation opened.');
  const stateOf = ({ end }: Child): string => end?.status ?? 'running';
  const items = children.map((child) => ({
    value: child.run.id,
    label: `${'› '.repeat(child.run.depth - 1)}${child.run.agent.name}`,
    hint: dotted([stateOf(child), child.task]),
    paint: theme.agent(child.run.agent),
  }));
  const initial = (children.find(({ end }) => !end) ?? children.at(-1))?.run.id;
  const picked = await dialogs.choose('Subagents', items, { initial });
  const child = children.find(({ run }) => run.id === picked);
  if (!child) return;
  await dialogs.page({
    transcript: child.transcript,
    title: () => `${askerOf(child.run, theme)}  ${theme.dim(dotted([stateOf(child), factsOf(child, theme)]))}`,
    stopper: () => (child.end ? undefined : () => child.run.stop('interrupted', 'The user stopped this subagent.')),
  });
}
