import type { Effect, Message, RunEvent, ToolCall } from '@troupejs/core';
import { customData, type Todo } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { duration } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import {
  callTitle,
  isOpen,
  notice,
  said,
  thought,
  todoList,
  toolLine,
  type FinishedCall,
  type Severity,
} from '../views/blocks.ts';
import { markdown } from '../views/markdown.ts';
import { ReplyStream } from './reply-stream.ts';

/** Their work has a display of its own. */
const SHOWN_OTHERWISE = new Set(['delegate', 'todo_write', 'plan']);

interface RunningCall {
  readonly call: ToolCall;
  readonly tool: string;
  readonly effects: readonly Effect[];
}

/** What one agent has said and done: finished blocks, and the part that is still under way. */
export class Transcript {
  readonly blocks: Block[] = [];
  todos: readonly Todo[] = [];
  private readonly running = new Map<string, RunningCall>();
  private readonly reply = new ReplyStream();
  private hasStreamed = false;
  private mark = '● ';
  private reasoning = '';
  private lastCall: Block | undefined;

  constructor(
    private readonly theme: Theme,
    private readonly onBlock: () => void = () => undefined,
  ) {}

  add(block: Block): void {
    this.blocks.push(block);
    this.onBlock();
  }

  tell(severity: Severity, text: string): void {
    this.add(notice(severity, text, this.theme));
  }

  /** In a few words, already styled. */
  get activity(): string {
    const latest = [...this.running.values()].at(-1);
    if (latest) return latest.tool === 'delegate' ? 'Waiting for subagents' : callTitle(latest.call, this.theme);
    if (this.hasStreamed) return 'Writing';
    return this.reasoning ? 'Thinking' : 'Working';
  }

  unfinished(width: number, rows: number): string[] {
    const text = this.reply.preview(rows);
    if (text.trim()) return markdown(text, this.theme, this.mark)(width).slice(-rows);
    return this.reasoning ? thought(this.reasoning.slice(-width * 3), this.theme)(width, true).slice(-4) : [];
  }

  read(event: RunEvent): void {
    switch (event.type) {
      case 'delta':
        return this.stream(event.kind, event.text);
      case 'message':
        if (event.message.role !== 'assistant') return;
        if (!this.hasStreamed) this.stream('text', textOf(event.message));
        return this.endReply();
      case 'retry': {
        const discarded = this.hasStreamed ? ' The unfinished reply above is discarded.' : '';
        this.endReply();
        return this.tell('warning', `${event.reason} Trying again in ${duration(event.delayMs + 999)}.${discarded}`);
      }
      case 'tool-start':
        return void this.running.set(event.call.id, event);
      case 'tool-end': {
        const { tool = '', effects = [] } = this.running.get(event.call.id) ?? {};
        this.running.delete(event.call.id);
        if (SHOWN_OTHERWISE.has(tool) && !event.result.isError) return;
        const showsOutput = tool === 'ask_user' || effects.some(({ type }) => type === 'execute' || type === 'mcp');
        return this.addCall({ ...event, showsOutput });
      }
      case 'notice':
        return this.tell(event.severity, event.message);
      case 'custom':
        return this.readCustom(event);
      case 'run-end':
        return this.endReply();
      default:
    }
  }

  /** Shows a saved conversation. */
  replay(messages: readonly Message[]): void {
    const calls = new Map<string, ToolCall>();
    for (const message of messages) {
      const call = message.role === 'tool' && calls.get(message.callId);
      if (call) this.addCall({ call, result: message });
      if (message.role === 'user' && !message.meta) this.add(said(textOf(message), this.theme));
      if (message.role !== 'assistant') continue;
      for (const part of message.content) if (part.type === 'tool-call') calls.set(part.id, part);
      this.read({ type: 'message', message, run: '' });
    }
  }

  /** A call follows a one-line call without a gap. */
  private addCall(call: FinishedCall): void {
    const block = toolLine(call, this.theme);
    const before = this.blocks.at(-1) === this.lastCall ? this.lastCall : undefined;
    const isTight = before?.(80).filter(Boolean).length === 1;
    this.lastCall = (width, whole) => block(width, whole).slice(isTight && !whole ? 1 : 0);
    this.add(this.lastCall);
  }

  private readCustom(event: RunEvent): void {
    const { plan } = customData(event, 'plan') ?? {};
    const { todos } = customData(event, 'todos') ?? {};
    if (plan) this.add(markdown(`**Plan**\n\n${plan}`, this.theme, this.theme.cyan('● ')));
    if (todos?.length && !todos.some(isOpen)) this.add(todoList(todos, this.theme));
    this.todos = todos ?? this.todos;
  }

  private stream(kind: 'text' | 'reasoning', text: string): void {
    if (kind === 'reasoning') return void (this.reasoning += text);
    this.endThought();
    this.hasStreamed = true;
    for (const piece of this.reply.add(text)) this.addPiece(piece);
  }

  private addPiece(piece: string): void {
    this.add(markdown(piece, this.theme, this.mark));
    this.mark = '  ';
  }

  private endThought(): void {
    if (this.reasoning.trim()) this.add(thought(this.reasoning, this.theme));
    this.reasoning = '';
  }

  private endReply(): void {
    this.endThought();
    const rest = this.reply.end();
    if (rest.trim()) this.addPiece(rest);
    [this.hasStreamed, this.mark] = [false, '● '];
  }
}
