import type { Tab } from '../conversation/tab.ts';
import type { Turn } from '../conversation/turn.ts';
import { dotted, duration, fit, hang, spinner, spread } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import { isOpen, todoList } from './blocks.ts';
import { tree } from './tree.ts';

const MOST_WAITING = 4;

/** What the conversation is busy with: the to-do list, the run with its subagents, and the messages that wait. */
export function progress(tab: Tab, theme: Theme, width: number): string[] {
  const { turn, transcript, outbox, user } = tab;
  const todos = transcript.todos.some(isOpen) && !user.asking ? todoList(transcript.todos, theme)(width) : [];
  const waiting = [
    ...outbox.steering.map(({ text }) => `  next turn: ${theme.line(text)}`),
    ...outbox.queued.map(({ text }) => `  queued: ${theme.line(text)}`),
  ];
  if (waiting.length > MOST_WAITING)
    waiting.splice(MOST_WAITING, Infinity, `  and ${waiting.length - MOST_WAITING} more`);
  if (tab.failed && !user.asking) waiting.unshift('', '  Enter tries again.');
  return [
    ...todos,
    ...(turn ? working(tab, turn, theme, width) : []),
    ...waiting.map((line) => theme.dim(fit(line, width))),
  ];
}

function working({ transcript: { activity }, team, user }: Tab, turn: Turn, theme: Theme, width: number): string[] {
  const children = turn.run ? team.list(turn.run) : [];
  const below = tree(
    children,
    children.find(({ run }) => run === user.asking?.run),
    theme,
    width,
  );
  if (user.asking) return below.length > 0 ? ['', ...below] : [];
  if (turn.isIdle && children.some(({ end }) => !end)) {
    return ['', theme.dim(spread('  In the background', 'ctrl+t subagents · esc stops them', width)), ...below];
  }
  const keys = [activity.canDetach && 'ctrl+b background', children.length > 0 && 'ctrl+t subagents'];
  const facts = dotted([
    duration(Date.now() - turn.startedAt),
    ...keys.filter(Boolean).slice(width < 100 ? -1 : 0),
    'esc interrupts',
  ]);
  const output = activity.output.map((line) => theme.dim(fit(line, width - 4)));
  return [
    '',
    spread(`${theme.cyan(spinner())} ${turn.isStopping ? 'Stopping' : activity.now}`, theme.dim(facts), width),
    ...hang(theme.dim('  └ '), output),
    ...below,
  ];
}
