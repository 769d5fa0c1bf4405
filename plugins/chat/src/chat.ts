import { once } from 'node:events';
import { messageOf, TroupeError } from '@troupejs/core';
import type { AgentDefinition, Awaitable, Conversation, RunOptions, Runtime } from '@troupejs/core';
import { sessionStoreSlot, type ChatCommand, type OpenChat } from '@troupejs/kit/contracts';
import { didYouMean } from '@troupejs/kit/text';
import { AgentWatcher } from './conversation/agent-watcher.ts';
import { primaryAgent } from './conversation/agents.ts';
import { Tab } from './conversation/tab.ts';
import { Composer } from './input/composer.ts';
import { findCommand, listCommands, parseCommand } from './input/slash.ts';
import { Dialogs } from './prompts/dialogs.ts';
import type { Screen, View } from './terminal/screen.ts';
import { createTheme, type Theme } from './terminal/theme.ts';
import { heading } from './views/blocks.ts';
import { nameOf } from './views/tree.ts';
import { banner } from './welcome/banner.ts';

/** Printed again on coming back to a conversation, to show where it was. */
const RECAP_BLOCKS = 4;
/** The most that are printed at once, as after a resume. The pager has the rest. */
const MOST_BLOCKS = 1000;

/** The open conversations, one of which is in front. */
export class Chat implements OpenChat {
  readonly theme: Theme;
  readonly dialogs: Dialogs;
  readonly composer: Composer;
  readonly tabs: Tab[] = [];
  /** When the conversation in front came there. */
  shownAt = 0;
  private front = 0;
  private readonly watcher: AgentWatcher;
  private readonly leaving = new AbortController();
  private submitted: Promise<void> = Promise.resolve();

  /** `flags` are the choices of the command line. */
  constructor(
    readonly runtime: Runtime,
    readonly screen: Screen,
    readonly flags: RunOptions,
  ) {
    this.theme = createTheme(runtime);
    this.dialogs = new Dialogs(screen, this.theme, this.leaving.signal);
    this.composer = new Composer(this, (text) => this.send(text));
    this.watcher = new AgentWatcher(runtime);
  }

  get tab(): Tab {
    return this.tabs[this.front] as Tab;
  }

  get conversation(): Conversation {
    return this.tab.conversation;
  }

  get isBusy(): boolean {
    return this.tab.turn !== undefined;
  }

  /** Resolves, once the user has left, to a last line for them. */
  async run(view: View, prompt: string, signal: AbortSignal): Promise<string> {
    this.tabs.push(await Tab.open(this, this.flags));
    this.screen.print(banner(await this.runtime.agents.latest(), this.runtime.environment, this.theme));
    this.screen.show(view);
    this.watcher.follow(this.tab);
    this.flush();
    await this.attempt(() => this.composer.loadHistory());
    if (prompt.trim()) this.send(prompt.trim());

    const ended = AbortSignal.any([signal, this.leaving.signal]);
    if (!ended.aborted) await once(ended, 'abort');
    this.leave();
    this.watcher.follow(undefined);
    await Promise.all(this.tabs.map((tab) => tab.close()));
    const { id, messages } = this.tab.conversation;
    const isSaved = messages.length > 0 && this.runtime.find(sessionStoreSlot);
    return isSaved ? this.theme.dim(`To go on: troupe --resume ${id.slice(0, 8)}`) : '';
  }

  leave(): void {
    this.leaving.abort();
  }

  /** Whatever goes wrong is one message, and the chat goes on. */
  async attempt(action: () => Awaitable<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      const isCancelled = error instanceof Error && error.name === 'AbortError';
      this.tab.transcript.tell(isCancelled ? 'info' : 'error', isCancelled ? 'Cancelled.' : messageOf(error));
    }
    this.screen.requestRender(0);
  }

  /** So that a message typed right after a command or a change of agent finds that done. */
  inOrder(action: () => Promise<void>): void {
    this.submitted = this.submitted.then(() => this.attempt(action));
  }

  flush(): void {
    const tab = this.tabs[this.front];
    if (!tab) return;
    const { blocks } = tab.transcript;
    for (const block of blocks.slice(tab.printed).slice(-MOST_BLOCKS)) this.screen.print(block);
    tab.printed = blocks.length;
  }

  useAgent(agent: AgentDefinition): void {
    this.tab.agent = agent;
    this.watcher.follow(this.tab);
  }

  async switchAgent(name: string): Promise<void> {
    const agent = primaryAgent(await this.runtime.agents.load(), name);
    this.useAgent(agent);
    this.tab.transcript.tell('info', `${agent.name} (${agent.id}) answers from the next message.`);
  }

  setDraft(text: string): void {
    this.composer.restore(text);
  }

  perform(command: ChatCommand, argument = ''): Promise<void> {
    return command.run({
      runtime: this.runtime,
      dialog: this.dialogs,
      argument,
      options: this.tab.choices,
      chat: this,
    });
  }

  async addTab(options: RunOptions): Promise<void> {
    this.showTab(this.tabs.push(await Tab.open(this, options)) - 1);
  }

  /** The conversation in front is closed only once its successor has opened. */
  async switchConversation({ resume, draft }: { resume?: string; draft?: string }): Promise<boolean> {
    const { choices } = this.tab;
    const { agent: _, ...flags } = this.flags;
    const options: RunOptions = resume
      ? { ...flags, permissions: choices.permissions ?? {}, resume: resume === 'last' || resume }
      : { ...choices, resume: undefined };
    const [old] = this.tabs.splice(this.front, 1, await Tab.open(this, options));
    this.screen.clear();
    this.showTab(this.front);
    if (draft !== undefined) this.setDraft(draft);
    await old?.close();
    return true;
  }

  async closeTab(): Promise<void> {
    if (this.tabs.length === 1) return this.leave();
    const [old] = this.tabs.splice(this.front, 1);
    this.showTab(Math.max(0, this.front - 1));
    await old?.close();
  }

  showNextTab(): void {
    if (this.tabs.length > 1) this.showTab((this.front + 1) % this.tabs.length);
  }

  private showTab(index: number): void {
    [this.front, this.shownAt] = [index, Date.now()];
    const { tab, theme } = this;
    const isNew = tab.conversation.messages.length === 0;
    const title = this.tabs.length > 1 ? `Conversation ${index + 1}` : isNew ? 'New conversation' : 'Resumed';
    this.screen.print(heading(`${title} · ${nameOf(tab.agent, theme)}`, theme));
    tab.printed = Math.max(0, tab.printed - RECAP_BLOCKS);
    this.watcher.follow(tab);
    this.flush();
  }

  send(text: string): void {
    this.inOrder(async () => {
      const { name, argument = '' } = parseCommand(text) ?? {};
      if (name === undefined) return this.tab.send({ typed: text, request: this.composer.requestFor(text) });
      const command = findCommand(this.runtime, name);
      return command ? this.perform(command, argument) : this.sendPrompt(name, argument);
    });
  }

  private async sendPrompt(name: string, argument: string): Promise<void> {
    const { commands } = await listCommands(this.runtime);
    const found = commands.find((each) => each.name === name);
    if (!found || !('prompt' in found)) {
      const names = commands.map((each) => `/${each.name}`);
      throw new TroupeError('usage', `There is no command /${name}.${didYouMean(`/${name}`, names)} See /help.`);
    }
    const { agent, model } = found.prompt;
    const text = await found.prompt.text();
    const hasPlace = text.includes('$ARGUMENTS');
    const prompt = hasPlace ? text.replaceAll('$ARGUMENTS', () => argument) : `${text}\n\n${argument}`.trim();
    const request = { ...this.composer.requestFor(prompt, argument), ...(agent && { agent }), ...(model && { model }) };
    if (agent) this.tab.transcript.tell('info', `/${name} runs as ${agent}, as its definition says.`);
    this.tab.send({ typed: `/${name} ${argument}`.trim(), request });
  }
}
