import { visibleWidth } from '@earendil-works/pi-tui';
import type { Denial, ToolCall, ToolResult } from '@troupejs/core';
import type { Todo } from '@troupejs/kit/contracts';
import { describeCall, plural, textOf } from '@troupejs/kit/text';
import { chop, fit, hang, wrap } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { inChatWords } from './advice.ts';
import { diff } from './diff.ts';

const BRIEF_OUTPUT = 4;
const BRIEF_OWN_OUTPUT = 40;
const BRIEF_MESSAGE = 20;
const MOST_TODOS = 8;

export type Severity = 'info' | 'warning' | 'error';

export function notice(severity: Severity, text: string, theme: Theme): Block {
  const [mark, paint] = ({ info: ['·', theme.dim], warning: ['!', theme.yellow], error: ['✗', theme.red] } as const)[
    severity
  ];
  return (width) => ['', ...wrap(`${mark} `, theme.plain(inChatWords(text)), width).map(paint)];
}

/** Lines that are already safe and styled. */
export function paragraph(lines: readonly string[]): Block {
  return (width) => ['', ...lines.flatMap((line) => wrap('  ', line, width))];
}

export function heading(title: string, theme: Theme): Block {
  const start = `${theme.dim('──')} ${title} `;
  return (width) => ['', fit(start + theme.dim('─'.repeat(Math.max(0, width - visibleWidth(start)))), width)];
}

export function said(text: string, theme: Theme): Block {
  const lines = theme.plain(text).split('\n');
  return (width, whole) => {
    const shown = whole ? lines : lines.slice(0, BRIEF_MESSAGE);
    const body = wrap('', shown.join('\n'), width - 2).map(theme.bold);
    return ['', ...hang(theme.cyan('❯ '), [...body, ...more(lines.length - shown.length, theme)])];
  };
}

export function thought(text: string, theme: Theme): Block {
  return (width, whole) => {
    const lines = whole ? wrap('∴ ', theme.plain(text).trim(), width) : [fit(`∴ ${theme.line(text)}`, width)];
    return ['', ...lines.map(theme.dim)];
  };
}

export function callTitle(call: ToolCall, theme: Theme): string {
  const [name = '', ...subject] = theme.plain(describeCall(call, 2000)).split(' ');
  return `${theme.bold(name)} ${theme.line(subject.join(' '))}`.trimEnd();
}

export interface FinishedCall {
  readonly call: ToolCall;
  readonly result: ToolResult;
  readonly denial?: Denial;
  /** The start or end of the output is worth seeing, as a command's is. Otherwise its size is enough. */
  readonly showsOutput?: boolean;
  /** The user ran it, in order to read its output. */
  readonly isUsers?: boolean;
  /** Already styled: the subagent that made the call. */
  readonly by?: string;
}

export function toolLine({ call, result, denial, showsOutput, isUsers, by }: FinishedCall, theme: Theme): Block {
  const text = theme.plain(denial ? `Refused: ${denial.reason}` : textOf(result)).trimEnd();
  const output = text ? text.split('\n') : [];
  const diffs = (result.changes ?? []).map((change) => diff(change, theme));
  const paint = denial ? theme.red : theme.dim;
  const mark = result.isError ? theme.red('✗') : theme.green('●');
  const title = `${mark} ${by ? `${by} ${theme.dim('›')} ` : ''}${callTitle(call, theme)}`;

  return (width, whole) => {
    const room = width - 4;
    const under = (lines: string[]): string[] => ['', fit(title, width), ...hang(theme.dim('  └ '), lines)];
    if (diffs.length > 0) return under(diffs.flatMap((block) => block(room, whole)));
    if (whole) return under(output.flatMap((line) => chop(line, room)).map(paint));
    if (denial || (result.isError && output.length === 1))
      return under(wrap('', theme.line(text, 400), room).map(paint));
    if (!showsOutput && !result.isError) {
      return ['', fit(title + (output.length > 1 ? theme.dim(` · ${plural(output.length, 'line')}`) : ''), width)];
    }
    const most = isUsers ? BRIEF_OWN_OUTPUT : BRIEF_OUTPUT;
    const tail = output.filter((line) => isUsers || line.trim()).slice(-most);
    const shown = tail.map((line) => paint(fit(chop(line.slice(0, 1000), 1000).join(''), room)));
    return under([...more(output.length > most ? output.length - tail.length : 0, theme), ...shown]);
  };
}

export function todoList(todos: readonly Todo[], theme: Theme): Block {
  const styled = ({ content, status }: Todo): string => {
    const text = theme.line(content);
    if (status === 'in_progress') return `${theme.cyan('▸')} ${theme.bold(text)}`;
    if (status === 'pending') return `○ ${text}`;
    return status === 'completed' ? `${theme.green('✓')} ${theme.dim(text)}` : theme.dim(`✗ ${text}`);
  };
  const firstOpen = todos.findIndex(isOpen);
  const start = Math.max(0, Math.min(firstOpen - 1, todos.length - MOST_TODOS));
  return (width, whole) => {
    const shown = whole ? todos : todos.slice(start, start + MOST_TODOS);
    const done = todos.filter((todo) => !isOpen(todo)).length;
    const title = `${theme.bold('To do')} ${theme.dim(`${done}/${todos.length}`)}`;
    return ['', `  ${title}`, ...shown.map((todo) => fit(`  ${styled(todo)}`, width))];
  };
}

export function isOpen({ status }: Todo): boolean {
  return status === 'pending' || status === 'in_progress';
}

export function more(count: number, theme: Theme): string[] {
  return count > 0 ? [theme.dim(`… ${plural(count, 'more line')} (ctrl+o)`)] : [];
}
