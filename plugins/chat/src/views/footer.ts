import { visibleWidth } from '@earendil-works/pi-tui';
import type { Model } from '@troupejs/core';
import { formatTokens } from '@troupejs/kit/text';
import type { Tab } from '../conversation/tab.ts';
import { dotted, duration, fit, spinner, spread } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import { isOpen, todoList } from './blocks.ts';
import { nameOf, tree } from './tree.ts';

const MOST_QUEUED = 3;

/** What the conversation is busy with: the to-do list, the run with its subagents, and the queue. */
export function progress({ turn, transcript, team, queue, user }: Tab, theme: Theme, width: number): string[] {
  const todos = transcript.todos.some(isOpen) ? todoList(transcript.todos, theme)(width) : [];
  if (!turn) return todos;
  const children = turn.run ? team.list(turn.run) : [];
  const doing = turn.stopper.signal.aborted ? 'Stopping' : user.asking ? 'Waiting for you' : transcript.activity;
  const keys = user.asking ? [] : [children.length > 0 && 'ctrl+t subagents', 'esc interrupts'];
  const facts = theme.dim(dotted([duration(Date.now() - turn.startedAt), ...keys]));
  const queued = queue.slice(0, MOST_QUEUED).map(({ typed }) => `  queued: ${theme.line(typed)}`);
  if (queue.length > MOST_QUEUED) queued.push(`  and ${queue.length - MOST_QUEUED} more`);
  return [
    ...todos,
    '',
    spread(`${theme.cyan(spinner())} ${doing}`, facts, width),
    ...tree(children, user.asking?.run, theme, width),
    ...queued.map((line) => theme.dim(fit(line, width))),
  ];
}

export function statusLine(tab: Tab, theme: Theme, width: number): string {
  const { meter, agent } = tab;
  const model = modelOf(tab);
  const window = model?.provider.describe?.(model.id).contextWindow;
  const used = (tokens: number): string => (window ? `${Math.round((100 * tokens) / window)}%` : formatTokens(tokens));
  const context = meter.contextTokens !== undefined && `context ${used(meter.contextTokens)}`;
  const right = theme.dim(dotted([context, meter.cost]));
  const { mode } = tab.mode;
  const paint = { 'read-only': theme.green, ask: theme.dim, auto: theme.yellow, 'full-access': theme.red }[mode];
  // Several formats have a mode of the same name.
  const { scope, format } = agent.source;
  const who = nameOf(agent, theme) + (scope === 'builtin' && format !== 'troupe' ? theme.dim(` (${format})`) : '');
  const left = (name: string): string => [`  ${who}`, name, paint(mode)].join(theme.dim(' · '));
  const room = width - visibleWidth(left('') + right) - 2;
  const name = model && theme.line(model.name.length > room ? model.id.replace(/.*\//, '') : model.name);
  return spread(left(name ? theme.dim(fit(name, room)) : theme.red('no model')), right, width);
}

export function tabBar(tabs: readonly Tab[], front: Tab, theme: Theme, width: number): string[] {
  if (tabs.length < 2) return [];
  const labels = tabs.map((tab, index) => {
    const label = `${index + 1} ${theme.line(tab.agent.name, 20)}`;
    if (tab === front) return theme.bold(`[${label}]`);
    if (tab.user.asking) return theme.yellow(`${label} needs you`);
    if (tab.turn) return theme.dim(`${label} ${spinner()}`);
    return tab.printed < tab.transcript.blocks.length ? `${label} ${theme.green('●')}` : theme.dim(label);
  });
  return [spread(`  ${labels.join('   ')}`, theme.dim('ctrl+n switches'), width)];
}

/** A model that cannot be used is explained when a message is sent. */
function modelOf(tab: Tab): Model | undefined {
  try {
    return tab.model;
  } catch {
    return undefined;
  }
}
