import { decodeKittyPrintable, matchesKey, visibleWidth } from '@earendil-works/pi-tui';
import type { Choice } from '@troupejs/kit/contracts';
import { dotted, fit, pad } from '../terminal/layout.ts';
import type { Painter, Theme } from '../terminal/theme.ts';
import { isCancel, type Control } from './panel.ts';

const MOST_ROWS = 16;
/** Up to this many choices have a digit each. More are filtered by typing. */
const MOST_NUMBERED = 9;

export interface Item<Value extends string = string> extends Choice<Value> {
  readonly group?: string;
  readonly paint?: Painter;
}

export interface MenuOptions {
  readonly initial?: string;
  /** Makes it a list of check boxes, with these ticked. */
  readonly ticked?: readonly string[];
  /** What Esc does. */
  readonly cancel?: string;
}

export class Menu<Value extends string> implements Control {
  private readonly ticked: Set<string> | undefined;
  private readonly isNumbered: boolean;
  private filter = '';
  private index: number;

  constructor(
    private readonly items: readonly Item<Value>[],
    private readonly options: MenuOptions,
    private readonly theme: Theme,
    private readonly done: (values?: Value[]) => void,
  ) {
    this.ticked = options.ticked && new Set(options.ticked);
    this.isNumbered = items.length <= MOST_NUMBERED && !this.ticked && !items.some(({ group }) => group);
    this.index = Math.max(
      0,
      items.findIndex(({ value }) => value === options.initial),
    );
  }

  get hint(): string {
    const typing = this.ticked ? 'space toggles' : !this.isNumbered && 'type to filter';
    return dotted(['↑↓ move', typing, 'enter confirms', `esc ${this.options.cancel ?? 'cancels'}`]);
  }

  render(width: number, height: number): string[] {
    const { theme, shown } = this;
    const labelOf = ({ label, value }: Item): string => theme.line(label ?? value);
    const room = Math.min(MOST_ROWS, height) - (this.filter ? 1 : 0);
    const rows = shown.flatMap((item, index) => [
      ...(item.group && item.group !== shown[index - 1]?.group ? [item.group] : []),
      index,
    ]);
    const size = rows.length > room ? Math.max(1, room - 1) : room;
    const start = Math.max(0, Math.min(rows.indexOf(this.index) - Math.floor(size * 0.75), rows.length - size));
    const widest = shown.reduce((most, item) => Math.max(most, item.hint ? visibleWidth(labelOf(item)) : 0), 0);

    const lines = rows.slice(start, start + size).map((row) => {
      if (typeof row === 'string') return `  ${theme.dim(theme.bold(row))}`;
      const item = shown[row] as Item;
      const isAt = row === this.index;
      const box = this.ticked ? (this.ticked.has(item.value) ? '[x] ' : '[ ] ') : '';
      const label = item.hint ? pad(labelOf(item), Math.min(widest, Math.floor(width * 0.55))) : labelOf(item);
      const painted = (item.paint ?? (isAt ? theme.cyan : String))(isAt ? theme.bold(label) : label);
      const lead = `${isAt ? theme.cyan('❯') : ' '} ${this.isNumbered ? theme.dim(`${row + 1}. `) : box}`;
      return fit(`  ${lead}${painted}  ${theme.dim(theme.line(item.hint ?? ''))}`, width);
    });
    if (rows.length > size) lines.push(theme.dim(`    ${this.index + 1} of ${shown.length}`));
    if (this.filter) lines.unshift(`  ${theme.dim(shown.length > 0 ? 'Filter:' : 'Nothing matches:')} ${this.filter}`);
    return lines;
  }

  handleInput(key: string): void {
    const { shown, ticked } = this;
    const at = shown[this.index]?.value;
    const typed = decodeKittyPrintable(key) ?? (/^\P{Cc}+$/u.test(key) ? key : '');
    if (isCancel(key)) this.done();
    else if (matchesKey(key, 'up') || matchesKey(key, 'shift+tab')) this.move(-1);
    else if (matchesKey(key, 'down') || matchesKey(key, 'tab')) this.move(1);
    else if (matchesKey(key, 'enter')) this.confirm(at);
    else if (ticked) {
      if (typed === ' ' && at !== undefined && !ticked.delete(at)) ticked.add(at);
    } else if (this.isNumbered) this.confirm(/^\d$/.test(typed) ? shown[Number(typed) - 1]?.value : undefined);
    else if (matchesKey(key, 'backspace')) [this.filter, this.index] = [this.filter.slice(0, -1), 0];
    else if (typed) [this.filter, this.index] = [this.filter + typed, 0];
  }

  /** Those whose name fits the filter or, if none does, those whose hint does. */
  private get shown(): readonly Item<Value>[] {
    const fits = (text = ''): boolean => text.toLowerCase().includes(this.filter.toLowerCase());
    const named = this.items.filter(({ label, value }) => fits(label ?? value));
    return named.length > 0 ? named : this.items.filter(({ hint }) => fits(hint));
  }

  private move(step: number): void {
    const count = Math.max(1, this.shown.length);
    this.index = (this.index + step + count) % count;
  }

  private confirm(value: Value | undefined): void {
    if (this.ticked) this.done(this.items.map((item) => item.value).filter((each) => this.ticked?.has(each)));
    else if (value !== undefined) this.done([value]);
  }
}
