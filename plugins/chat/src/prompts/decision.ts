import { stripVTControlCharacters } from 'node:util';
import { matchesKey } from '@earendil-works/pi-tui';
import type { Composer } from '../input/composer.ts';
import { editorLines } from '../input/editor.ts';
import type { Theme } from '../terminal/theme.ts';
import { itemLines, itemMeant, type Item } from './items.ts';
import { isCancel, stepOf, type Control } from './panel.ts';

export type Decided<Value extends string> = { readonly value: Value } | { readonly text: string };

export interface DecisionOptions<Value extends string> {
  readonly items: readonly Item<Value>[];
  readonly hint: string;
  /** In the empty editor: what typing would do. */
  readonly placeholder: string;
}

/**
 * The choices at a question that the user did not call up, above their own editor. Only Enter chooses, and never after
 * a sentence: that is the answer if it was begun at this question, and otherwise the message that it was meant to be.
 */
export class Decision<Value extends string> implements Control {
  readonly hint: string;
  /** Where the arrow keys have gone since the last other key. */
  private moved: number | undefined;
  private hasSeenText = false;
  /** The draft, as long as all of it was typed at this question. */
  private answer = '';

  constructor(
    private readonly options: DecisionOptions<Value>,
    private readonly composer: Composer,
    private readonly theme: Theme,
    private readonly done: (decided?: Decided<Value>) => void,
  ) {
    this.hint = options.hint;
  }

  render(width: number, height: number): string[] {
    const { composer, theme } = this;
    this.hasSeenText ||= !composer.isEmpty;
    const [first = '', ...rest] = editorLines(composer.editor, theme, width - 2, '›')
      .filter((line) => !stripVTControlCharacters(line).startsWith('─'))
      .map((line) => `  ${line}`);
    const editor = composer.isEmpty ? [first.trimEnd() + theme.dim(` ${this.options.placeholder}`)] : [first, ...rest];
    const markOf = (_: Item, index: number): string => theme.dim(`${index + 1}. `);
    const layout = { at: this.at, width, height: Math.max(2, height - editor.length), wraps: true, markOf };
    return [...itemLines(this.options.items, layout, theme), ...editor];
  }

  handleInput(key: string): void {
    const { composer } = this;
    const count = this.options.items.length;
    const isCompleting = composer.editor.isShowingAutocomplete();
    const step = isCompleting ? 0 : stepOf(key);
    if (isCancel(key) && !isCompleting) return this.done();
    if (step !== 0) return void (this.moved = this.at < 0 ? 0 : (this.at + step + count) % count);
    if (matchesKey(key, 'enter') && !isCompleting && this.decide()) return;

    const isAnswer = this.isAnswer;
    composer.handleInput(key);
    this.answer = isAnswer ? composer.text : '';
    this.hasSeenText ||= !composer.isEmpty;
    this.moved = undefined;
  }

  private get isAnswer(): boolean {
    return this.composer.isEmpty || this.composer.text === this.answer;
  }

  private get at(): number {
    if (this.moved !== undefined) return this.moved;
    if (this.composer.isEmpty) return this.hasSeenText ? -1 : 0;
    return this.isAnswer ? itemMeant(this.options.items, this.answer) : -1;
  }

  /** `false` when the draft is a message or a command, and no answer. */
  private decide(): boolean {
    const { composer, options } = this;
    const item = options.items[this.at];
    if (item) {
      if (this.isAnswer && itemMeant(options.items, composer.text) >= 0) composer.take();
      this.done({ value: item.value });
      return true;
    }
    if (!this.isAnswer || !composer.text.trim() || composer.holdsCommand) return false;
    this.done({ text: composer.take() });
    return true;
  }
}
