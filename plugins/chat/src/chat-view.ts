import { basename } from 'node:path';
import { matchesKey, type KeyId } from '@earendil-works/pi-tui';
import { moveToBackground } from '@troupejs/kit/contracts';
import type { Chat } from './chat.ts';
import { editorLines } from './input/editor.ts';
import { chatCommands } from './input/slash.ts';
import { SPIN_MS } from './terminal/layout.ts';
import type { View } from './terminal/screen.ts';
import { statusLine, tabBar } from './views/footer.ts';
import { progress } from './views/progress.ts';

/** An agent's question takes no key until the keyboard has been still this long, so that typing cannot answer it. */
const STILL_MS = 400;
const LEAVE_WITHIN_MS = 2000;
const DOUBLE_ESCAPE_MS = 600;
const JOB_POLL_MS = 1000;

/** Lays out the bottom of the screen, and decides whom each key is for. */
export class ChatView implements View {
  private typedAt = 0;
  private leaveUntil = 0;
  private escapedAt = 0;

  constructor(private readonly chat: Chat) {}

  get isFullScreen(): boolean {
    return this.chat.dialogs.prompts.current?.isFullScreen === true;
  }

  render(width: number, height: number): string[] {
    const { tab, tabs, theme, dialogs, composer, screen } = this.chat;
    const isLeaving = Date.now() < this.leaveUntil;
    if (isLeaving || tabs.all.some(({ turn, user }) => turn ?? user.asking)) screen.requestRender(SPIN_MS);
    else if (tab.runningJobs.length > 0) screen.requestRender(JOB_POLL_MS);
    this.showTitle();
    if (dialogs.prompts.current) {
      const waiting = tab.user.asking ? [theme.yellow('  An agent is waiting for your answer.')] : [];
      return [...dialogs.prompts.render(width, height - waiting.length), ...waiting];
    }

    const status = isLeaving ? theme.yellow('  Press ctrl+c again to leave.') : statusLine(tab, theme, width);
    const foot = [status, ...tabBar(tabs.all, tab, theme, width)];
    const above = progress(tab, theme, width);
    const question = tab.user.prompts.current?.render(width, height - foot.length);
    if (question) {
      const asked = [...question.with(-1, this.isStill ? (question.at(-1) ?? '') : ''), ...foot];
      return above.length + asked.length <= height ? [...above, ...asked] : asked;
    }
    const isSteering = tab.turn && !tab.turn.isIdle && !composer.isEmpty && !composer.holdsCommand;
    const hint = isSteering ? theme.dim('  enter: for its next turn · tab: for when it has finished') : '';
    const below = [...above, hint, ...editorLines(composer.editor, theme, width), ...foot];
    return [...tab.transcript.unfinished(width, Math.max(1, height - below.length)), ...below];
  }

  handleInput(key: string): void {
    const { chat } = this;
    const { tab, dialogs, screen } = chat;
    const is = (name: KeyId): boolean => matchesKey(key, name);
    if (is('ctrl+z')) return screen.suspend();
    if (dialogs.prompts.current) return dialogs.prompts.handleInput(key);
    if (is('ctrl+n')) return chat.tabs.showNext();
    if (is('ctrl+l')) return screen.clear();
    if (this.runBound((name) => !name.includes(' ') && is(name as KeyId))) return;
    if (tab.user.prompts.current && is('ctrl+c') && tab.turn) return tab.stopEverything();
    if (tab.user.prompts.current && this.isStill) return tab.user.prompts.handleInput(key);
    this.typedAt = Date.now();
    if (!this.control(is)) chat.composer.handleInput(key);
  }

  /** `false` when the key is the editor's. */
  private control(is: (name: KeyId) => boolean): boolean {
    const { chat } = this;
    const { tab, composer } = chat;
    const { turn, outbox, failed } = tab;
    const isCompleting = composer.editor.isShowingAutocomplete();
    const canQueue = turn && !isCompleting && !/^\s*$|^\/\S*$|(^|\s)@\S*$/.test(composer.text);
    if (is('ctrl+c')) this.cancel();
    else if (is('ctrl+d') && composer.isEmpty) void chat.attempt(() => chat.leave());
    else if (is('escape') && !isCompleting) this.escape();
    else if (is('ctrl+.') || is('super+.')) this.runBound((name) => name === 'shift+tab');
    else if (is('ctrl+v')) void chat.attempt(() => composer.pasteImage());
    else if (is('ctrl+b') && turn?.run && tab.transcript.activity.canDetach) moveToBackground(turn.run);
    else if (is('tab') && canQueue) chat.send(composer.remember(composer.take()), { isQueued: true });
    else if (is('enter') && composer.isEmpty && failed) tab.send(failed);
    else if (is('up') && composer.isEmpty && outbox.size > 0) composer.giveBack([outbox.takeLast()?.text ?? '']);
    else return false;
    return true;
  }

  private runBound(isKey: (name: string) => boolean): boolean {
    const { chat } = this;
    const command = chatCommands(chat.runtime).findLast(({ key }) => key !== undefined && isKey(key));
    if (command) chat.inOrder(() => chat.perform(command));
    return command !== undefined;
  }

  private get isStill(): boolean {
    const { tab, tabs } = this.chat;
    return Date.now() - Math.max(this.typedAt, tabs.shownAt, tab.user.asking?.since ?? 0) >= STILL_MS;
  }

  private escape(): void {
    const { tab, composer } = this.chat;
    const isSecond = Date.now() - this.escapedAt < DOUBLE_ESCAPE_MS;
    this.escapedAt = tab.turn || isSecond ? 0 : Date.now();
    if (tab.turn) tab.interrupt();
    else if (isSecond && composer.isEmpty) this.runBound((name) => name === 'escape escape');
  }

  /** Each press undoes one thing: the draft, then the run with all that waits for it, then the chat. */
  private cancel(): void {
    const { chat } = this;
    const { composer, tab } = chat;
    if (!composer.isEmpty) composer.setText('');
    else if (tab.outbox.size > 0 || (tab.turn && !tab.turn.isStopping)) tab.stopEverything();
    else if (Date.now() < this.leaveUntil) void chat.attempt(() => chat.leave());
    else this.leaveUntil = Date.now() + LEAVE_WITHIN_MS;
  }

  private showTitle(): void {
    const { tabs, theme, runtime, screen, settings } = this.chat;
    if (settings.title === false) return;
    const isAsking = tabs.all.some(({ user }) => user.asking);
    const state = isAsking ? 'Needs you · ' : tabs.all.some(({ turn }) => turn) ? 'Working · ' : '';
    screen.setTitle(`${state}Troupe · ${theme.line(basename(runtime.environment.cwd), 40)}`);
  }
}
