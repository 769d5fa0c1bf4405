import { visibleWidth } from '@earendil-works/pi-tui';
import type { AgentDefinition, Receipt, Run } from '@troupejs/core';
import { formatTokens } from '@troupejs/kit/text';
import type { Child } from '../conversation/child.ts';
import { dotted, duration, fit, hang, pad, spinner, spread, wrap } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';

const MOST_ROWS = 8;

export function nameOf(agent: AgentDefinition, theme: Theme): string {
  return theme.agent(agent)(theme.bold(theme.line(agent.name, 40)));
}

export function factsOf({ run, tokens, startedAt, end }: Child, theme: Theme): string {
  const time = duration((end?.at ?? Date.now()) - startedAt);
  return dotted([
    theme.line(run.model.id.replace(/.*\//, ''), 24),
    tokens > 0 && `${formatTokens(tokens)} tokens`,
    time,
  ]);
}

/** The subagents of the message being answered. When there are too many, those that have finished give way. */
export function tree(all: readonly Child[], asking: Run | undefined, theme: Theme, width: number): string[] {
  const shown = (all.length > MOST_ROWS ? all.filter(({ end }) => !end) : all).slice(0, MOST_ROWS);
  const isLast = (run: Run): boolean => shown.findLast((each) => each.run.parent === run.parent)?.run === run;
  const rails = (run?: Run): string => (run?.parent ? rails(run.parent) + (isLast(run) ? '   ' : '│  ') : '');
  const heads = shown.map(({ run, end }) => {
    const mark = end ? markOf(end.status, theme) : run === asking ? theme.yellow('?') : theme.cyan(spinner());
    return `  ${theme.dim(rails(run.parent) + (isLast(run) ? '└─' : '├─'))} ${mark} ${nameOf(run.agent, theme)}`;
  });
  const column = Math.max(0, ...heads.map(visibleWidth));
  const rows = shown.map((child, index) => {
    const doing = child.run === asking ? theme.yellow('Waiting for you') : child.transcript.activity;
    const left = `${pad(heads[index] ?? '', column)}  ${child.end ? theme.dim(child.end.status) : doing}`;
    return spread(left, theme.dim(factsOf(child, theme)), width);
  });
  return all.length > shown.length ? [...rows, theme.dim(`     and ${all.length - shown.length} more`)] : rows;
}

export function finishedChild(child: Child, { status, reason, text }: Receipt, theme: Theme): Block {
  const title = `${markOf(status, theme)} ${nameOf(child.run.agent, theme)} ${theme.line(child.task)}`;
  const facts = theme.dim(dotted([status, factsOf(child, theme)]));
  const words = status === 'done' ? text : (reason ?? '');
  return (width, whole) => {
    const report = words ? wrap('', whole ? theme.plain(words) : theme.line(words, 2 * width - 20), width - 4) : [];
    return ['', fit(title, width), ...hang(theme.dim('  └ '), [fit(facts, width - 4), ...report])];
  };
}

function markOf(status: Receipt['status'], theme: Theme): string {
  return status === 'done' ? theme.green('✓') : theme.red('✗');
}
