import type { Catalog, Message, ToolCall } from '@troupejs/core';
import type { EarlierRun } from '@troupejs/kit/contracts';
import { textOf, userMessage } from '@troupejs/kit/text';
import type { Theme } from '../terminal/theme.ts';
import { said } from '../views/blocks.ts';
import { finishedChild } from '../views/tree.ts';
import type { Child } from './child.ts';
import type { Team } from './team.ts';
import { givesTask, type Transcript } from './transcript.ts';

/** Shows a saved conversation as it looked, as far as its record tells. */
export class Replay {
  private readonly unshown: Set<EarlierRun>;

  constructor(
    subagents: readonly EarlierRun[],
    private readonly team: Team,
    private readonly catalog: Catalog,
    private readonly theme: Theme,
  ) {
    this.unshown = new Set(subagents);
  }

  show(messages: readonly Message[], transcript: Transcript, parent?: Child): void {
    const calls = new Map<string, ToolCall>();
    for (const message of messages) {
      if (message.role === 'user') this.showSaid(message, transcript);
      if (message.role === 'assistant') {
        for (const part of message.content) if (part.type === 'tool-call') calls.set(part.id, part);
        transcript.read({ type: 'message', message, run: '' });
        if (message.interrupted) transcript.tell('warning', 'Interrupted.');
      }
      const call = message.role === 'tool' && calls.get(message.callId);
      if (!call || this.showChild(call, transcript, parent)) continue;
      const has = (name: string): boolean => JSON.stringify(call.input ?? {}).includes(`"${name}":`);
      if (!has('todos') || message.isError) transcript.addCall({ call, result: message, showsOutput: has('command') });
    }
  }

  private showSaid(message: Extract<Message, { role: 'user' }>, transcript: Transcript): void {
    const { meta } = message;
    if (!meta) transcript.add(said(textOf(message), this.theme));
    if (meta?.summary) transcript.tell('info', 'From here on, the model has a summary of all that is above.');
    if (meta?.withdrawn) transcript.tell('info', 'Taken back.');
    if (typeof meta?.shell !== 'string') return;
    const call = { id: '', name: 'shell', input: { command: meta.shell } };
    transcript.add(said(`!${meta.shell}`, this.theme));
    transcript.addCall({ call, result: { content: message.content.slice(1) }, showsOutput: true, isUsers: true });
  }

  private showChild(call: ToolCall, transcript: Transcript, parent: Child | undefined): boolean {
    const taskOf = ({ messages }: EarlierRun): string =>
      textOf(messages.find((message) => message.role === 'user' && !message.meta) ?? userMessage(''));
    const isOwn = (run: EarlierRun): boolean => parent === undefined || run.parent === parent.id;
    const run = [...this.unshown].find((each) => isOwn(each) && taskOf(each) !== '' && givesTask(call, taskOf(each)));
    if (!run) return false;
    this.unshown.delete(run);

    const { id, model, messages, receipt } = run;
    const { status = 'interrupted', reason, costUsd = null, usage } = receipt ?? {};
    const known = this.catalog.entries.find((entry) => entry.agent.id === run.agent)?.agent;
    const agent = known ?? { id: run.agent, name: run.agent };
    const tokens = usage ? usage.input + usage.output : 0;
    const child = this.team.enrol({ id, agent, model, task: taskOf(run), parent, tokens, end: { status, costUsd } });
    this.show(messages, child.transcript, child);
    const text = textOf(messages.findLast(({ role }) => role === 'assistant') ?? userMessage(''));
    transcript.add(finishedChild(child, { status, reason, text }, this.theme));
    return true;
  }
}
