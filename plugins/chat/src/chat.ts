import { once } from 'node:events';
import { messageOf } from '@troupejs/core';
import type { AgentDefinition, Awaitable, Conversation, FileChange, RunOptions, Runtime } from '@troupejs/core';
import type { ChatCommand, NextConversation, OpenChat } from '@troupejs/kit/contracts';
import { plural } from '@troupejs/kit/text';
import { primaryAgent } from './conversation/agents.ts';
import { followUp } from './conversation/follow-up.ts';
import { Tab, type Outcome } from './conversation/tab.ts';
import type { Turn } from './conversation/turn.ts';
import { Composer } from './input/composer.ts';
import { findCommand, isPrompt, parseCommand } from './input/slash.ts';
import { Dialogs, NO, YES } from './prompts/dialogs.ts';
import type { ChatSettings } from './settings.ts';
import { Tabs } from './tabs.ts';
import type { Screen, View } from './terminal/screen.ts';
import { createTheme, type Theme } from './terminal/theme.ts';
import { diff } from './views/diff.ts';
import { banner } from './welcome/banner.ts';

/** After a shorter run, the user is most likely still looking. */
const LONG_RUN_MS = 10_000;

/** Takes what the user sends to the conversation in front, or to a command. */
export class Chat implements OpenChat {
  readonly theme: Theme;
  readonly dialogs: Dialogs;
  readonly composer: Composer;
  readonly tabs: Tabs;
  private readonly leaving = new AbortController();
  private submitted: Promise<void> = Promise.resolve();

  constructor(
    readonly runtime: Runtime,
    readonly screen: Screen,
    private readonly commandLine: RunOptions,
    readonly settings: ChatSettings,
  ) {
    this.theme = createTheme(runtime);
    this.dialogs = new Dialogs(screen, this.theme, this.leaving.signal);
    this.composer = new Composer(this, (text) => this.send(text));
    this.tabs = new Tabs(runtime, screen, this.theme);
  }

  /** The choices of the command line, less those that only say which conversation comes first. */
  get flags(): RunOptions {
    const { resume: _resume, fork: _fork, sessionId: _sessionId, ...flags } = this.commandLine;
    return flags;
  }

  get tab(): Tab {
    return this.tabs.front;
  }

  get conversation(): Conversation {
    return this.tab.conversation;
  }

  get isBusy(): boolean {
    return this.tab.turn !== undefined;
  }

  /** Resolves, once the user has left, to the last lines for them. */
  async run(view: View, prompt: string, signal: AbortSignal): Promise<string> {
    const first = await Tab.open(this, this.commandLine);
    this.screen.print(banner(await this.runtime.agents.latest(), this.runtime.environment, this.theme));
    this.tabs.add(first);
    this.screen.show(view);
    await this.attempt(() => this.composer.loadHistory());
    if (prompt.trim()) this.send(prompt.trim());

    const ended = AbortSignal.any([signal, this.leaving.signal]);
    if (!ended.aborted) await once(ended, 'abort');
    this.leaving.abort();
    return (await this.tabs.closeAll()).join('\n');
  }

  async leave(): Promise<void> {
    if (await this.mayEnd(this.tabs.all, 'Leave')) this.leaving.abort();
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

  send(text: string, { isQueued = false } = {}): void {
    this.inOrder(async () => {
      const { runtime, tab } = this;
      const { name, argument = '' } = parseCommand(text) ?? {};
      const command = name === undefined ? undefined : findCommand(runtime, name);
      if (command) return this.perform(command, argument);
      const shell = /^!\s*(\S.*)$/s.exec(text)?.[1];
      if (shell !== undefined) return tab.send({ text, shell }, { isQueued });
      const { warnings, ...message } = this.composer.messageOf(text);
      const request = (await isPrompt(text, runtime, tab.choices.agent)) ? {} : undefined;
      tab.send({ ...message, request }, { isQueued });
      for (const warning of warnings) tab.transcript.tell('warning', warning);
    });
  }

  perform(command: ChatCommand, argument = ''): Promise<void> {
    const { runtime, dialogs: dialog, tab } = this;
    return command.run({ runtime, dialog, argument, options: tab.choices.forRun, chat: this });
  }

  setDraft(text: string): void {
    this.composer.setText(text);
  }

  useAgent(agent: AgentDefinition, isPlanning = false): void {
    Object.assign(this.tab.choices, { agent, isPlanning });
    this.tabs.watch();
  }

  async switchAgent(name: string): Promise<void> {
    const { choices, transcript } = this.tab;
    const agent = (choices.home = primaryAgent(await this.runtime.agents.load(), name));
    this.useAgent(agent);
    const { model } = choices.forRun;
    const own = choices.picked && model !== choices.picked.model ? `, on its own model, ${model ?? agent.model}` : '';
    transcript.tell('info', `${agent.name} (${agent.id}) answers from the next message${own}.`);
  }

  async switchConversation({ resume, fork, draft }: NextConversation): Promise<boolean> {
    const { choices } = this.tab;
    if (!(await this.mayEnd([this.tab], resume ? 'Switch' : 'Clear'))) return false;
    const { agent: _, ...flags } = this.flags;
    const goesOnAlike = !resume || fork;
    const chosen = goesOnAlike
      ? { ...choices.options, agent: choices.agent.id }
      : { ...flags, permissions: choices.options.permissions ?? {} };
    const options: RunOptions = { ...chosen, resume: resume ? resume === 'last' || resume : undefined, fork };
    // The conversation in front is closed only once its successor has opened.
    const next = await Tab.open(this, options);
    next.choices.isPlanning = choices.isPlanning;
    if (goesOnAlike) Object.assign(next.choices, { picked: choices.picked, home: choices.home });
    if (draft !== undefined) this.setDraft(draft);
    await this.tabs.replace(next);
    return true;
  }

  async showChanges(title: string, changes: readonly FileChange[]): Promise<void> {
    const { dialogs, theme } = this;
    const blocks = changes.flatMap((change) => [diff(change, theme), () => ['']]);
    await dialogs.page({ blocks, opensAtTop: true, title: () => theme.bold(theme.line(title)) });
  }

  /** Asks first, if closing these conversations would end any work. */
  async mayEnd(tabs: readonly Tab[], verb: string): Promise<boolean> {
    const count = (of: (tab: Tab) => number): number => tabs.reduce((sum, tab) => sum + of(tab), 0);
    const losses = Object.entries({
      'running agent': count(({ turn }) => (turn && !turn.isStopping ? 1 : 0)),
      'waiting message': count(({ outbox }) => outbox.size),
      'background job': count(({ runningJobs }) => runningJobs.length),
    }).flatMap(([noun, number]) => (number > 0 ? plural(number, noun) : []));
    if (losses.length === 0) return true;
    const choices = [
      { value: 'stay', label: 'No, keep working', words: NO },
      { value: 'end', label: `Yes, ${verb.toLowerCase()}`, words: YES },
    ];
    return (await this.dialogs.choose(`${verb}, and end ${losses.join(', ')}?`, choices)) === 'end';
  }

  flush(): void {
    this.tabs.flush();
  }

  alert(): void {
    if (this.settings.bell !== false) this.screen.ring();
  }

  rest(tab: Tab, last: Turn, outcome: Outcome, signal: AbortSignal): void {
    if (!last.isStopping && Date.now() - last.startedAt >= LONG_RUN_MS) this.alert();
    void this.attempt(() => followUp(tab, last, outcome, { runtime: this.runtime, signal }));
  }
}
