import { matchesKey } from '@earendil-works/pi-tui';
import { dotted } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import { itemLines, itemMeant, type Item } from './items.ts';
import { isCancel, stepOf, typedBy, type Control } from './panel.ts';

/** Up to this many choices have a digit each. More are filtered by typing. */
const MOST_NUMBERED = 9;

export interface MenuOptions {
  readonly initial?: string;
  /** Makes it a list of check boxes, with these ticked. */
  readonly ticked?: readonly string[];
  /** What Esc does. */
  readonly cancel?: string;
  /** Something is being approved, so even a digit needs Enter: it may be the start of a sentence. */
  readonly isGuarded?: boolean;
  /** Typing filters it, however short it is. */
  readonly isSearch?: boolean;
}

export class Menu<Value extends string> implements Control {
  private readonly ticked: Set<string> | undefined;
  private readonly isNumbered: boolean;
  private typed = '';
  private index: number;

  constructor(
    private readonly items: readonly Item<Value>[],
    private readonly options: MenuOptions,
    private readonly theme: Theme,
    private readonly done: (values?: Value[]) => void,
  ) {
    this.ticked = options.ticked && new Set(options.ticked);
    const isShort = items.length <= MOST_NUMBERED && !items.some(({ group }) => group);
    this.isNumbered = isShort && !this.ticked && !options.isSearch;
    this.index = Math.max(
      0,
      this.shown.findIndex(({ value }) => value === options.initial),
    );
  }

  get hint(): string {
    const typing = this.ticked ? 'space toggles' : !this.isNumbered && 'type to filter';
    return dotted(['↑↓ move', typing, 'enter confirms', `esc ${this.options.cancel ?? 'cancels'}`]);
  }

  render(width: number, height: number): string[] {
    const { theme, shown, ticked, typed, isNumbered, index: at } = this;
    const markOf = ({ value }: Item, index: number): string => {
      if (ticked) return ticked.has(value) ? '[x] ' : '[ ] ';
      return isNumbered ? theme.dim(`${index + 1}. `) : '';
    };
    const wraps = ticked !== undefined || (isNumbered && !shown.some(({ detail }) => detail));
    const lines = itemLines(shown, { at, width, height: height - (typed ? 1 : 0), wraps, markOf }, theme);
    const label = shown[at] ? (isNumbered ? 'Choice:' : 'Filter:') : 'Nothing matches:';
    return typed ? [`  ${theme.dim(label)} ${theme.line(typed)}`, ...lines] : lines;
  }

  handleInput(key: string): void {
    const text = typedBy(key);
    const step = stepOf(key);
    if (isCancel(key)) this.done();
    else if (step !== 0) this.move(step);
    else if (matchesKey(key, 'enter')) this.confirm();
    else if (this.ticked) this.toggle(text);
    else if (matchesKey(key, 'backspace')) this.retype(this.typed.slice(0, -1));
    else if (text) this.retype(this.typed + text);
  }

  /** Those whose name fits the filter or, if none does, those whose hint or detail does. */
  private get shown(): readonly Item<Value>[] {
    if (this.isNumbered || !this.typed) return this.items.filter(({ isFolded }) => !isFolded);
    const fits = (text = ''): boolean => text.toLowerCase().includes(this.typed.toLowerCase());
    const named = this.items.filter(({ label, value }) => fits(label ?? value));
    return named.length > 0 ? named : this.items.filter(({ hint, detail }) => fits(hint) || fits(detail));
  }

  private move(step: number): void {
    const count = Math.max(1, this.shown.length);
    if (this.isNumbered) this.typed = '';
    this.index = this.index < 0 ? 0 : (this.index + step + count) % count;
  }

  private retype(typed: string): void {
    const isFirstKey = this.typed === '';
    this.typed = typed;
    this.index = this.isNumbered ? itemMeant(this.items, typed) : 0;
    if (this.isNumbered && isFirstKey && /^\d$/.test(typed) && !this.options.isGuarded) this.confirm();
  }

  private toggle(text: string): void {
    const value = this.shown[this.index]?.value;
    if (text === ' ' && value !== undefined && !this.ticked?.delete(value)) this.ticked?.add(value);
  }

  private confirm(): void {
    const value = this.shown[this.index]?.value;
    if (this.ticked) this.done(this.items.map((item) => item.value).filter((each) => this.ticked?.has(each)));
    else if (value !== undefined) this.done([value]);
  }
}
