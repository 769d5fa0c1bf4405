import { messageOf, slots } from '@troupejs/core';
import type { Conversation, Provision, Receipt, Run, RunEvent, RunOptions, Runtime } from '@troupejs/core';
import { chosenModeSlot, earlierSessionSlot, effectiveMode, jobsIn } from '@troupejs/kit/contracts';
import { openConversation, userSlot } from '@troupejs/kit/contracts';
import type { CustomEvents, Job, ModeSetting, PermissionMode } from '@troupejs/kit/contracts';
import { modeOf } from '@troupejs/kit/powers';
import { ChatUser, type Desk } from '../prompts/user.ts';
import { said } from '../views/blocks.ts';
import { loadHighlighter } from '../views/markdown.ts';
import { primaryAgent } from './agents.ts';
import { Choices } from './choices.ts';
import { Courier } from './courier.ts';
import { Meter } from './meter.ts';
import { contentOf, Outbox, type Outgoing } from './outbox.ts';
import { Replay } from './replay.ts';
import { Team } from './team.ts';
import { Transcript } from './transcript.ts';
import { Turn } from './turn.ts';

/** The message that failed is in the history already. */
const GO_ON: Outgoing = { text: 'Go on.' };

export type Outcome = Pick<Receipt, 'status' | 'reason'>;

interface Surroundings extends Desk {
  readonly runtime: Runtime;
  /** Called when any tab has a new block. */
  flush(): void;
  /** Called when a tab has nothing more to do. The signal aborts when it has again, or closes. */
  rest(tab: Tab, last: Turn, outcome: Outcome, signal: AbortSignal): void;
}

/** One conversation of the chat, with the user's choices for it. It runs whether or not it is in front. */
export class Tab {
  readonly transcript: Transcript;
  readonly team: Team;
  readonly user: ChatUser;
  readonly outbox = new Outbox();
  readonly courier = new Courier(this.outbox);
  conversation!: Conversation;
  choices!: Choices;
  meter!: Meter;
  /** How many of its blocks have been printed. */
  printed = 0;
  /** What would take up the last run again, after it has failed. The queue waits meanwhile. */
  failed: Outgoing | undefined;
  private resting = new AbortController();

  private constructor(private readonly chat: Surroundings) {
    this.transcript = new Transcript(chat.theme, () => chat.flush());
    this.team = new Team(this.transcript, chat.theme);
    this.user = new ChatUser(chat);
  }

  static async open(chat: Surroundings, options: RunOptions): Promise<Tab> {
    const tab = new Tab(chat);
    const provide: Provision = (host) => {
      host.add(userSlot, () => tab.user);
      host.add(chosenModeSlot, () => () => tab.chosenMode);
      for (const layer of tab.courier.layers) host.add(slots.middleware, () => layer);
    };
    const opened = await openConversation(chat.runtime, options, [provide]);
    tab.conversation = opened.conversation;
    try {
      await tab.restore(opened.options);
    } catch (error) {
      await opened.conversation.close();
      throw error;
    }
    if (options.model === undefined) tab.choices.pickModel(opened.options.model);
    for (const warning of opened.warnings) tab.transcript.tell('warning', warning);
    return tab;
  }

  get turn(): Turn | undefined {
    return this.courier.turn;
  }

  /** The one in force: that of the run, while there is one. */
  get mode(): ModeSetting {
    const { turn, choices, chosenMode: mode } = this;
    return turn?.run ? effectiveMode(turn.run) : modeOf(choices.agent, this.chat.runtime, { permissions: { mode } });
  }

  get runningJobs(): Job[] {
    return jobsIn(this.conversation).filter((job) => job.isRunning());
  }

  /** During a run it reaches the agent at its next turn, unless it is `queued` or cannot be for that run. */
  send(message: Outgoing, { isQueued = false } = {}): void {
    const { turn, outbox } = this;
    if (!turn) return void this.work(message);
    const mustWait = isQueued || message.request || turn.isStopping || turn.isOutdatedBy(this.choices);
    (mustWait ? outbox.queued : outbox.steering).push(message);
    if (turn.isIdle && turn.run) void this.courier.deliver(turn, turn.run);
  }

  /** What waits is sent next. With nothing waiting and nothing answered yet, the message goes back to the editor. */
  interrupt(): void {
    const { turn } = this;
    if (!turn || turn.isStopping) return;
    turn.isWithdrawn = !turn.hasOutput && this.outbox.size === 0 && turn.message.shell === undefined;
    turn.stopper.abort();
    if (turn.isWithdrawn) this.chat.composer.giveBack([turn.message.text]);
  }

  /** What waits goes back to the editor. */
  stopEverything(): void {
    this.chat.composer.giveBack(this.outbox.takeAll().map(({ text }) => text));
    this.interrupt();
  }

  close(): Promise<void> {
    this.outbox.takeAll();
    this.resting.abort();
    this.turn?.stopper.abort();
    return this.conversation.close();
  }

  private get chosenMode(): PermissionMode | undefined {
    return (this.turn ?? this.choices).isPlanning ? 'read-only' : this.choices.options.permissions?.mode;
  }

  private async restore(options: RunOptions): Promise<void> {
    const { conversation, transcript, chat } = this;
    const catalog = await chat.runtime.agents.load();
    this.choices = new Choices(chat.runtime, primaryAgent(catalog, options.agent), options);
    const earlier = conversation.services.find(earlierSessionSlot);
    this.meter = new Meter(earlier);
    if (conversation.messages.length === 0) return;
    await loadHighlighter();
    const lists = (earlier?.events(conversation.id, 'todos') ?? []) as readonly CustomEvents['todos'][];
    transcript.todos = lists.at(-1)?.todos ?? [];
    new Replay(earlier?.subagents?.() ?? [], this.team, catalog, chat.theme).show(conversation.messages, transcript);
  }

  private async work(message: Outgoing): Promise<void> {
    this.resting.abort();
    this.failed = undefined;
    const turn = (this.courier.turn = new Turn(message, this.choices));
    this.transcript.add(said(message.text, this.chat.theme));
    const outcome = await this.answer(turn).catch((error): Outcome => ({ status: 'failed', reason: messageOf(error) }));
    this.report(turn, outcome);
    this.courier.turn = undefined;
    if (outcome.status === 'failed') this.failed = turn.isInHistory ? GO_ON : message;
    const next = this.failed ? undefined : this.outbox.next();
    if (next) return this.work(next);
    this.resting = new AbortController();
    this.chat.rest(this, turn, outcome, this.resting.signal);
    this.chat.screen.requestRender();
  }

  private async answer({ message, stopper: { signal } }: Turn): Promise<Outcome> {
    const prompt = message.images?.length ? contentOf(message) : message.text;
    const request = { ...this.choices.forRun, prompt, ...message.request, signal, onEvent: this.read };
    await loadHighlighter();
    return this.conversation.send(request);
  }

  private report({ message, isWithdrawn }: Turn, { status, reason = status }: Outcome): void {
    const { transcript, user } = this;
    if (isWithdrawn) transcript.tell('info', 'Taken back.');
    else if (user.wantsTurnBack) transcript.tell('warning', 'Stopped. Say what to do instead.');
    else if (status === 'interrupted') transcript.tell('warning', 'Interrupted.');
    else if (status !== 'done') transcript.tell('error', reason);
    else if (message.request?.compact) transcript.tell('info', 'The conversation now goes on from its summary.');
    user.wantsTurnBack = false;
  }

  private readonly read = (event: RunEvent, run: Run): void => {
    const { turn, transcript, chat } = this;
    this.meter.read(event, run);
    if (run.parent) this.team.read(event, run);
    else {
      turn?.read(event, run);
      transcript.read(event);
    }
    const steered = event.type === 'message' ? turn?.posted.get(event.message) : undefined;
    if (steered !== undefined) transcript.add(said(steered, chat.theme));
    // Only now, so that the refusal itself is on record.
    if (event.type === 'tool-end' && event.denial?.by === 'user' && this.user.wantsTurnBack) this.stopEverything();
    chat.screen.requestRender();
  };
}
