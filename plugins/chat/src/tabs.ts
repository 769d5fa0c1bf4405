import { sessionStoreSlot, shortId } from '@troupejs/kit/contracts';
import type { Runtime } from '@troupejs/core';
import { AgentWatcher } from './conversation/agent-watcher.ts';
import type { Tab } from './conversation/tab.ts';
import type { Screen } from './terminal/screen.ts';
import type { Theme } from './terminal/theme.ts';
import { heading } from './views/blocks.ts';
import { nameOf } from './views/tree.ts';

/** Printed again on coming back to a conversation, to show where it was. */
const RECAP_BLOCKS = 4;
/** The most that are printed at once, as after a resume. The pager has the rest. */
const MOST_BLOCKS = 1000;

/** The open conversations, of which the one in front is printed. */
export class Tabs {
  readonly all: Tab[] = [];
  /** When the conversation in front came there. */
  shownAt = 0;
  private index = 0;
  private readonly watcher: AgentWatcher;

  constructor(
    private readonly runtime: Runtime,
    private readonly screen: Screen,
    private readonly theme: Theme,
  ) {
    this.watcher = new AgentWatcher(runtime);
  }

  get front(): Tab {
    return this.all[this.index] as Tab;
  }

  add(tab: Tab): void {
    if (this.all.push(tab) > 1) return this.show(this.all.length - 1);
    this.watch();
    this.flush();
  }

  /** Closes the one in front, in whose place `next` comes. */
  async replace(next?: Tab): Promise<void> {
    const [old] = this.all.splice(this.index, 1, ...(next ? [next] : []));
    if (next) this.screen.clear();
    this.show(next ? this.index : Math.max(0, this.index - 1));
    await old?.close();
  }

  showNext(): void {
    if (this.all.length > 1) this.show((this.index + 1) % this.all.length);
  }

  /** Follows the file of the agent in front. */
  watch(): void {
    this.watcher.follow(this.front);
  }

  flush(): void {
    const tab = this.all[this.index];
    if (!tab) return;
    const { blocks } = tab.transcript;
    for (const block of blocks.slice(tab.printed).slice(-MOST_BLOCKS)) this.screen.print(block);
    tab.printed = blocks.length;
  }

  /** Gives a line for each that can be resumed. */
  async closeAll(): Promise<string[]> {
    const { all, theme } = this;
    this.watcher.follow(undefined);
    await Promise.all(all.map((tab) => tab.close()));
    const saved = this.runtime.find(sessionStoreSlot) ? all.filter((tab) => tab.conversation.messages.length > 0) : [];
    return saved.map(({ conversation: { id }, choices: { agent } }) => {
      const whose = all.length > 1 ? ` with ${theme.line(agent.name, 30)}` : '';
      return theme.dim(`To go on${whose}: troupe --resume ${shortId(id)}`);
    });
  }

  private show(index: number): void {
    [this.index, this.shownAt] = [index, Date.now()];
    const { front, theme } = this;
    const isNew = front.conversation.messages.length === 0;
    const title = this.all.length > 1 ? `Conversation ${index + 1}` : isNew ? 'New conversation' : 'Resumed';
    this.screen.print(heading(`${title} · ${nameOf(front.choices.agent, theme)}`, theme));
    front.printed = Math.max(0, front.printed - RECAP_BLOCKS);
    this.watch();
    this.flush();
  }
}
