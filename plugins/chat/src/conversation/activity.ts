import type { Effect, RunEvent, ToolCall } from '@troupejs/core';
import { formatTokens, plural } from '@troupejs/kit/text';
import { dotted, duration } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import { callTitle } from '../views/blocks.ts';

const LIVE_LINES = 5;
/** The argument that says what a call is about comes within this much of its start, or else is not shown. */
const CALL_HEAD = 2000;
const SUBJECT = /(?:"(?:\w*path|command)"\s*:\s*"|\*\*\* (?:Add|Update) File: )([^"\\]+)["\\]/i;

export interface RunningCall {
  readonly call: ToolCall;
  readonly tool: string;
  readonly effects: readonly Effect[];
  output?: string;
  /** The subagent that it started has reported by itself. */
  isReported?: boolean;
}

/** What one agent is doing at this moment. */
export class Activity {
  readonly running = new Map<string, RunningCall>();
  private state: 'Working' | 'Thinking' | 'Writing' = 'Working';
  private lastCall: ToolCall | undefined;
  private arriving: { id: string; name: string; head: string; lines: number; size: number } | undefined;
  private retry: { readonly reason: string; readonly due: number } | undefined;

  constructor(private readonly theme: Theme) {}

  /** In a few words, already styled. */
  get now(): string {
    const { theme, arriving, retry } = this;
    const latest = [...this.running.values()].at(-1);
    if (retry && retry.due > Date.now()) return `Trying again in ${duration(retry.due - Date.now() + 999)}`;
    if (latest) return latest.tool === 'delegate' ? 'Waiting for subagents' : callTitle(latest.call, theme);
    if (!arriving) return this.state;
    const { name, head, lines, size } = arriving;
    const count = lines > 0 ? plural(lines + 1, 'line') : `${formatTokens(Math.round(size / 4))} tokens`;
    const subject = theme.line(SUBJECT.exec(head)?.[1] ?? '');
    const shortened = subject.length > 30 ? `…${subject.slice(-29)}` : subject;
    return dotted([`${theme.bold(theme.line(name, 30))} ${shortened}`.trimEnd(), theme.dim(count)]);
  }

  /** `now`, or between calls the last one. */
  get latest(): string {
    const isBetween = this.running.size === 0 && !this.arriving && !this.retry;
    return isBetween && this.lastCall ? dotted([callTitle(this.lastCall, this.theme), this.state]) : this.now;
  }

  /** The last lines of a running command, or why a request is being sent again. */
  get output(): string[] {
    if (this.retry) return [this.theme.line(this.retry.reason)];
    const { output = '' } = [...this.running.values()].findLast((each) => each.output) ?? {};
    // A progress bar redraws its line after a carriage return.
    const lines = output.split('\n').map((line) => line.trimEnd().split('\r').at(-1) ?? '');
    const shown = lines.filter(Boolean).slice(-LIVE_LINES);
    return shown.map((line) => this.theme.plain(line.slice(0, 1000)).replaceAll('\t', '    '));
  }

  get canDetach(): boolean {
    return [...this.running.values()].some(({ tool }) => tool === 'shell' || tool === 'delegate');
  }

  read(event: RunEvent): void {
    switch (event.type) {
      case 'delta':
        this.retry = undefined;
        return void (this.state = event.kind === 'text' ? 'Writing' : 'Thinking');
      case 'call-delta':
        return this.readArguments(event);
      case 'tool-start':
        this.lastCall = event.call;
        return void this.running.set(event.call.id, { ...event });
      case 'tool-progress':
        return void Object.assign(this.running.get(event.callId) ?? {}, { output: event.text });
      case 'tool-end':
        return void this.running.delete(event.call.id);
      case 'retry':
      case 'message':
      case 'run-end':
        this.retry = event.type === 'retry' ? { reason: event.reason, due: Date.now() + event.delayMs } : undefined;
        this.arriving = undefined;
        return void (this.state = 'Working');
      default:
    }
  }

  private readArguments({ id, name, text }: Extract<RunEvent, { type: 'call-delta' }>): void {
    this.retry = undefined;
    if (this.arriving?.id !== id) this.arriving = { id, name, head: '', lines: 0, size: 0 };
    const { arriving } = this;
    arriving.head = (arriving.head + text).slice(0, CALL_HEAD);
    arriving.lines += text.split('\\n').length - 1;
    arriving.size += text.length;
  }
}
