import type { FileChange } from '@troupejs/core';
import type { Dialog } from '@troupejs/kit/contracts';
import { SPIN_MS, spinner, wrap } from '../terminal/layout.ts';
import type { Screen, View } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { paragraph } from '../views/blocks.ts';
import { diff } from '../views/diff.ts';
import type { Item } from './items.ts';
import { Menu, type MenuOptions } from './menu.ts';
import { Pager, type Paged } from './pager.ts';
import { isCancel, Panel, type Control, type PanelContent } from './panel.ts';
import { Prompts } from './prompts.ts';
import { TextField, type FieldOptions } from './text-field.ts';

export const [YES, NO] = [
  ['y', 'yes'],
  ['n', 'no'],
] as const;

type Question = string | PanelContent;

/** Every kind of question. They all end, unanswered, when `signal` aborts. */
export class Dialogs implements Dialog {
  constructor(
    readonly screen: Screen,
    readonly theme: Theme,
    private readonly signal: AbortSignal,
    readonly prompts = new Prompts(screen),
  ) {}

  async choose<Value extends string>(
    question: Question,
    items: readonly Item<Value>[],
    options: MenuOptions = {},
  ): Promise<Value | undefined> {
    return (await this.ask<Value[]>(question, (done) => new Menu(items, options, this.theme, done)))?.[0];
  }

  chooseMany(question: Question, items: readonly Item[], ticked: readonly string[]): Promise<string[] | undefined> {
    return this.ask(question, (done) => new Menu(items, { ticked }, this.theme, done));
  }

  text(question: Question, options: FieldOptions = {}): Promise<string | undefined> {
    return this.ask(question, (done) => new TextField(this.screen, this.theme, options, done));
  }

  async confirm(question: string, changes: readonly FileChange[] = []): Promise<boolean | undefined> {
    const diffs = changes.map((change) => diff(change, this.theme));
    const body = (width: number): string[] => diffs.flatMap((block) => ['', ...block(width, true)]);
    const choices = [
      { value: 'Yes', words: YES },
      { value: 'No', words: NO },
    ];
    const answer = await this.choose({ title: this.titleOf(question), body }, choices, { isGuarded: true });
    return answer === undefined ? undefined : answer === 'Yes';
  }

  async waitFor<T>(label: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const [stopper, over] = [new AbortController(), new AbortController()];
    const { theme } = this;
    const view: View = {
      render: (width) => {
        this.screen.requestRender(SPIN_MS);
        return ['', ...wrap(`${theme.cyan(spinner())} `, `${theme.line(label)} ${theme.dim('· esc cancels')}`, width)];
      },
      handleInput: (key) => (isCancel(key) ? stopper.abort() : undefined),
    };
    void this.prompts.ask(() => view, over.signal);
    try {
      return await work(AbortSignal.any([stopper.signal, this.signal]));
    } finally {
      over.abort();
    }
  }

  say(text: string): void {
    this.screen.print(paragraph(this.theme.plain(text).split('\n')));
  }

  /** Resolves to the key of the action that the user chose, if that closed it. */
  page(paged: Paged): Promise<string | undefined> {
    return this.prompts.ask<string>((done) => new Pager(paged, this.theme, done), this.signal);
  }

  ask<T>(question: Question, create: (done: (answer?: T) => void) => Control): Promise<T | undefined> {
    const content = typeof question === 'string' ? { title: this.titleOf(question) } : question;
    return this.prompts.ask<T>((done) => new Panel(this.theme, content, create(done)), this.signal);
  }

  private titleOf(question: string): string {
    return this.theme.bold(this.theme.plain(question));
  }
}
