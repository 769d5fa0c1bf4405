import type { RunEvent, ToolCall } from '@troupejs/core';
import { customData, type Todo } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { isOpen, notice, todoList, toolLine, type FinishedCall, type Severity } from '../views/blocks.ts';
import { markdown } from '../views/markdown.ts';
import { Activity } from './activity.ts';
import { Reply } from './reply.ts';

/** Their work has a display of its own. */
const SHOWN_OTHERWISE = new Set(['delegate', 'todo_write', 'plan']);

/** What one agent has said and done: finished blocks, and the part that is still under way. */
export class Transcript {
  readonly blocks: Block[] = [];
  readonly activity: Activity;
  todos: readonly Todo[] = [];
  calls = 0;
  private readonly reply: Reply;
  private lastCall: Block | undefined;

  constructor(
    private readonly theme: Theme,
    private readonly onBlock: () => void = () => undefined,
  ) {
    this.activity = new Activity(theme);
    this.reply = new Reply(theme, (block) => this.add(block));
  }

  add(block: Block): void {
    this.blocks.push(block);
    this.onBlock();
  }

  tell(severity: Severity, text: string): void {
    this.add(notice(severity, text, this.theme));
  }

  /** How a subagent's task ended, which the call that gave it need not say again. */
  addReport(task: string, report: Block): void {
    for (const running of this.activity.running.values()) running.isReported ||= givesTask(running.call, task);
    this.add(report);
  }

  /** A call follows a one-line call without a gap. */
  addCall(call: FinishedCall): void {
    const block = toolLine(call, this.theme);
    const before = this.blocks.at(-1) === this.lastCall ? this.lastCall : undefined;
    const isTight = before?.(80).filter(Boolean).length === 1;
    this.lastCall = (width, whole) => block(width, whole).slice(isTight && !whole ? 1 : 0);
    this.add(this.lastCall);
  }

  unfinished(width: number, rows: number): string[] {
    return this.reply.unfinished(width, rows);
  }

  read(event: RunEvent): void {
    if (event.type === 'tool-end') this.endCall(event);
    this.activity.read(event);
    switch (event.type) {
      case 'delta':
        return this.reply.write(event.kind, event.text);
      case 'message':
        if (event.message.role !== 'assistant') return;
        this.calls += event.message.content.filter(({ type }) => type === 'tool-call').length;
        if (!this.reply.hasStreamed) this.reply.write('text', textOf(event.message));
        return this.reply.end();
      case 'retry':
        return this.reply.restart();
      case 'notice':
        return this.tell(event.severity, event.message);
      case 'custom':
        return this.readCustom(event);
      case 'run-end':
        return this.reply.end();
      default:
    }
  }

  private endCall({ call, result, denial, by }: Extract<RunEvent, { type: 'tool-end' }>): void {
    const { tool = call.name, effects = [], isReported } = this.activity.running.get(call.id) ?? {};
    if (SHOWN_OTHERWISE.has(tool) && (!result.isError || isReported)) return;
    // Each attachment gets a notice of its own.
    if (by === 'user' && tool === 'read') return;
    const showsOutput = tool === 'ask_user' || effects.some(({ type }) => type === 'execute' || type === 'mcp');
    this.addCall({ call, result, denial, showsOutput, isUsers: by === 'user' });
  }

  private readCustom(event: RunEvent): void {
    const { plan } = customData(event, 'plan') ?? {};
    const { todos } = customData(event, 'todos') ?? {};
    if (plan) this.add(markdown(`**Plan**\n\n${plan}`, this.theme, this.theme.cyan('● ')));
    if (todos?.length && !todos.some(isOpen)) this.add(todoList(todos, this.theme));
    this.todos = todos ?? this.todos;
  }
}

/** Each format has its own name for the argument. */
export function givesTask({ input }: ToolCall, task: string): boolean {
  return JSON.stringify(input ?? {}).includes(JSON.stringify(task));
}
