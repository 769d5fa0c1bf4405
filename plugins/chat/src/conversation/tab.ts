import { messageOf, slots } from '@troupejs/core';
import type { AgentDefinition, Conversation, Model, Provision, Run, RunEvent, RunOptions } from '@troupejs/core';
import type { RunRequest, Runtime } from '@troupejs/core';
import { earlierSessionSlot, openConversation, userSlot } from '@troupejs/kit/contracts';
import type { CustomEvents, ModeSetting, OpenedConversation } from '@troupejs/kit/contracts';
import { asItRuns, modeOf } from '@troupejs/kit/powers';
import { attacher } from '../input/attacher.ts';
import { ChatUser } from '../prompts/user.ts';
import type { Screen } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { said } from '../views/blocks.ts';
import { loadHighlighter } from '../views/markdown.ts';
import { primaryAgent } from './agents.ts';
import { Meter } from './meter.ts';
import { Team } from './team.ts';
import { Transcript } from './transcript.ts';

/** A message on its way. `typed` is what the transcript shows. */
export interface Outgoing {
  readonly typed: string;
  readonly request: RunRequest;
}

interface Surroundings {
  readonly runtime: Runtime;
  readonly screen: Screen;
  readonly theme: Theme;
  /** Called when any tab has a new block. */
  flush(): void;
}

/** One conversation of the chat, with the user's choices for it. It runs whether or not it is in front. */
export class Tab {
  readonly transcript: Transcript;
  readonly team: Team;
  readonly meter: Meter;
  readonly queue: Outgoing[] = [];
  readonly conversation: Conversation;
  /** For the next message, besides the agent. */
  options: RunOptions;
  /** How many of its blocks have been printed. */
  printed = 0;
  turn: { readonly startedAt: number; readonly stopper: AbortController; run?: Run } | undefined;

  private constructor(
    private readonly chat: Surroundings,
    readonly user: ChatUser,
    opened: OpenedConversation,
    public agent: AgentDefinition,
  ) {
    this.conversation = opened.conversation;
    this.options = opened.options;
    this.transcript = new Transcript(chat.theme, () => chat.flush());
    this.team = new Team(this.transcript, chat.theme);
    const earlier = this.conversation.services.find(earlierSessionSlot);
    const lists = (earlier?.events(this.conversation.id, 'todos') ?? []) as readonly CustomEvents['todos'][];
    this.meter = new Meter(earlier);
    this.transcript.todos = lists.at(-1)?.todos ?? [];
    this.transcript.replay(this.conversation.messages);
    for (const warning of opened.warnings) this.transcript.tell('warning', warning);
  }

  static async open(chat: Surroundings, options: RunOptions): Promise<Tab> {
    const user = new ChatUser(chat.screen, chat.theme);
    const provide: Provision = (host) => {
      host.add(userSlot, () => user);
      host.add(slots.middleware, () => attacher);
    };
    const opened = await openConversation(chat.runtime, options, [provide]);
    try {
      if (opened.conversation.messages.length > 0) await loadHighlighter();
      return new Tab(chat, user, opened, primaryAgent(await chat.runtime.agents.load(), opened.options.agent));
    } catch (error) {
      await opened.conversation.close();
      throw error;
    }
  }

  /** What the next message would be sent with. */
  get choices(): RunOptions {
    return { ...this.options, agent: this.agent.id };
  }

  /** Throws when no provider is ready to serve it. */
  get model(): Model {
    return this.chat.runtime.get(slots.modelChooser).forAgent(asItRuns(this.agent), this.options);
  }

  get mode(): ModeSetting {
    return modeOf(this.agent, this.chat.runtime, this.options);
  }

  send(message: Outgoing): void {
    this.queue.push(message);
    if (!this.turn) void this.work();
  }

  interrupt(): void {
    this.turn?.stopper.abort();
  }

  close(): Promise<void> {
    this.queue.length = 0;
    this.interrupt();
    return this.conversation.close();
  }

  private async work(): Promise<void> {
    for (let next; (next = this.queue.shift());) {
      const stopper = new AbortController();
      this.turn = { startedAt: Date.now(), stopper };
      this.transcript.add(said(next.typed, this.chat.theme));
      try {
        const request = { ...this.choices, ...next.request, signal: stopper.signal, onEvent: this.read };
        await loadHighlighter();
        const { status, reason = status } = await this.conversation.send(request);
        if (status === 'interrupted') this.transcript.tell('warning', 'Interrupted.');
        else if (status !== 'done') this.transcript.tell('error', reason);
        else if (request.compact) this.transcript.tell('info', 'The conversation now goes on from its summary.');
      } catch (error) {
        this.transcript.tell('error', messageOf(error));
      }
    }
    this.turn = undefined;
    this.chat.screen.requestRender();
  }

  private readonly read = (event: RunEvent, run: Run): void => {
    if (this.turn) this.turn.run = run.root;
    this.meter.read(event, run);
    if (run.parent) this.team.read(event, run);
    else this.transcript.read(event);
    this.chat.screen.requestRender();
  };
}
