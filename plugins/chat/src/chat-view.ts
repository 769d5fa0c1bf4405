import { matchesKey, type KeyId } from '@earendil-works/pi-tui';
import type { Chat } from './chat.ts';
import { stepAgent } from './commands/agents.ts';
import { editorLines } from './input/editor.ts';
import { chatCommands } from './input/slash.ts';
import { SPIN_MS } from './terminal/layout.ts';
import type { View } from './terminal/screen.ts';
import { progress, statusLine, tabBar } from './views/footer.ts';

/** An agent's question takes no key until the keyboard has been still this long, so that typing cannot answer it. */
const STILL_MS = 400;
const LEAVE_WITHIN_MS = 2000;

/** Lays out the bottom of the screen, and decides whom each key is for. */
export class ChatView implements View {
  private typedAt = 0;
  private leaveUntil = 0;

  constructor(private readonly chat: Chat) {}

  get isFullScreen(): boolean {
    return this.chat.dialogs.prompts.current?.isFullScreen === true;
  }

  render(width: number, height: number): string[] {
    const { tab, tabs, theme, dialogs, composer, screen } = this.chat;
    const isLeaving = Date.now() < this.leaveUntil;
    if (isLeaving || tabs.some(({ turn }) => turn)) screen.requestRender(SPIN_MS);
    const bar = tabBar(tabs, tab, theme, width);
    if (dialogs.prompts.current) {
      const waiting = tab.user.asking ? [theme.yellow('  An agent is waiting for your answer.')] : [];
      return [...dialogs.prompts.render(width, height - waiting.length), ...waiting];
    }

    const question = tab.user.prompts.current?.render(width, height - bar.length - 1);
    const status = isLeaving ? theme.yellow('  Press ctrl+c again to leave.') : statusLine(tab, theme, width);
    const input = question
      ? question.with(-1, this.isStill ? (question.at(-1) ?? '') : '')
      : ['', ...editorLines(composer.editor, theme, width)];
    const below = [...progress(tab, theme, width), ...input, status, ...bar];
    return [...tab.transcript.unfinished(width, Math.max(1, height - below.length)), ...below];
  }

  handleInput(key: string): void {
    const { chat } = this;
    const { tab, dialogs, composer, screen } = chat;
    const is = (...names: KeyId[]): boolean => names.some((name) => matchesKey(key, name));
    if (is('ctrl+z')) return screen.suspend();
    if (dialogs.prompts.current) return dialogs.prompts.handleInput(key);
    if (is('ctrl+n')) return chat.showNextTab();
    if (is('ctrl+l')) return screen.clear();
    const bound = chatCommands(chat.runtime).find((command) => command.key && is(command.key as KeyId));
    if (bound) return void chat.attempt(() => chat.perform(bound));
    if (is('ctrl+o')) {
      return void dialogs.page({ transcript: tab.transcript, title: () => chat.theme.bold('The whole conversation') });
    }
    if (tab.user.prompts.current && is('ctrl+c')) return tab.interrupt();
    if (tab.user.prompts.current && this.isStill) return tab.user.prompts.handleInput(key);

    this.typedAt = Date.now();
    if (is('ctrl+c')) return this.cancel();
    if (is('ctrl+d') && composer.isEmpty) return chat.leave();
    if (is('escape') && !composer.editor.isShowingAutocomplete()) return tab.interrupt();
    if (is('shift+tab', 'ctrl+.', 'super+.')) return chat.inOrder(() => stepAgent(chat));
    if (is('ctrl+v')) return void chat.attempt(() => composer.pasteImage());
    const takenBack = is('up') && composer.isEmpty && tab.queue.pop();
    if (takenBack) return composer.restore(takenBack.typed);
    composer.handleInput(key);
  }

  private get isStill(): boolean {
    const { tab, shownAt } = this.chat;
    return Date.now() - Math.max(this.typedAt, shownAt, tab.user.asking?.since ?? 0) >= STILL_MS;
  }

  /** Each press undoes one thing: the draft, then the run, then the chat. */
  private cancel(): void {
    const { composer, tab } = this.chat;
    if (!composer.isEmpty) composer.editor.setText('');
    else if (tab.turn && !tab.turn.stopper.signal.aborted) tab.interrupt();
    else if (Date.now() < this.leaveUntil) this.chat.leave();
    else this.leaveUntil = Date.now() + LEAVE_WITHIN_MS;
  }
}
