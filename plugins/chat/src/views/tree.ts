import { visibleWidth } from '@earendil-works/pi-tui';
import type { AgentDefinition, Receipt } from '@troupejs/core';
import { formatCost, formatTokens, plural } from '@troupejs/kit/text';
import type { Child } from '../conversation/child.ts';
import { dotted, duration, fit, hang, spinner, spread, wrap } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { more } from './blocks.ts';
import { markdown } from './markdown.ts';

const MOST_ROWS = 10;
const BRIEF_REPORT = 6;
/** In a narrower terminal, the task needs the room that the model and the tokens would take. */
const WIDE = 100;

export function nameOf(agent: Pick<AgentDefinition, 'id' | 'name' | 'color'>, theme: Theme): string {
  return theme.agent(agent)(theme.bold(theme.line(agent.name, 40)));
}

export function factsOf({ model, tokens, transcript, startedAt, end }: Child, theme: Theme, isBrief = false): string {
  return dotted([
    !isBrief && theme.line(model.replace(/.*\//, ''), 24),
    transcript.calls > 0 && plural(transcript.calls, 'call'),
    !isBrief && tokens > 0 && `${formatTokens(tokens)} tokens`,
    !isBrief && (end?.costUsd ?? 0) > 0 && formatCost(end?.costUsd ?? null),
    startedAt !== undefined && duration((end?.at ?? Date.now()) - startedAt),
  ]);
}

/** The subagents of the message being answered. When there are too many, those that have finished give way. */
export function tree(all: readonly Child[], asking: Child | undefined, theme: Theme, width: number): string[] {
  const rowsOf = (children: readonly Child[]): number => children.length + children.filter(({ end }) => !end).length;
  const shown = (rowsOf(all) > MOST_ROWS ? all.filter(({ end }) => !end) : all).slice(0, MOST_ROWS);
  const isRoomy = rowsOf(shown) <= MOST_ROWS;
  const isLast = (child: Child): boolean => shown.findLast(({ parent }) => parent === child.parent) === child;
  const rails = (child?: Child): string => (child ? rails(child.parent) + (isLast(child) ? '   ' : '│  ') : '');

  const rows = shown.flatMap((child) => {
    const { end, transcript } = child;
    const mark = end ? markOf(end.status, theme) : child === asking ? theme.yellow('?') : theme.cyan(spinner());
    const head = `  ${theme.dim(rails(child.parent) + (isLast(child) ? '└─' : '├─'))} ${mark} ${nameOf(child.agent, theme)}`;
    const facts = theme.dim(factsOf(child, theme, width < WIDE));
    const task = theme.line(child.task);
    const doing = child === asking ? theme.yellow('Waiting for you') : theme.dim(transcript.activity.latest);
    if (end) return spread(`${head}  ${theme.dim(task)}`, facts, width);
    if (isRoomy)
      return [spread(`${head}  ${task}`, facts, width), fit(`  ${theme.dim(rails(child))}  ${doing}`, width)];
    return spread(`${head}  ${fit(task, (width - visibleWidth(head + facts)) >> 1)}  ${doing}`, facts, width);
  });
  return all.length > shown.length ? [...rows, theme.dim(`     and ${all.length - shown.length} more`)] : rows;
}

export function finishedChild(child: Child, outcome: Pick<Receipt, 'status' | 'reason' | 'text'>, theme: Theme): Block {
  const { status, reason = '', text } = outcome;
  const title = `${markOf(status, theme)} ${nameOf(child.agent, theme)} ${theme.line(child.task)}`;
  const facts = theme.dim(dotted([status, factsOf(child, theme)]));
  const rendered = markdown(text, theme, '');
  return (width, whole) => {
    const lines = status === 'done' ? rendered(width - 2).slice(1) : wrap('', theme.plain(reason), width - 4);
    const filled = lines.filter((line) => line.trim());
    const report = whole ? lines : [...filled.slice(0, BRIEF_REPORT), ...more(filled.length - BRIEF_REPORT, theme)];
    return ['', fit(title, width), ...hang(theme.dim('  └ '), [fit(facts, width - 4), ...report])];
  };
}

function markOf(status: Receipt['status'], theme: Theme): string {
  return status === 'done' ? theme.green('✓') : theme.red('✗');
}
