import { stripVTControlCharacters } from 'node:util';
import { matchesKey } from '@earendil-works/pi-tui';
import { dotted, spread } from '../terminal/layout.ts';
import type { Block, View } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { isCancel, typedBy } from './panel.ts';

export interface Paged {
  /** It may grow while it is on show. */
  readonly blocks: readonly Block[];
  title(): string;
  /** Omitted: it opens at its end. */
  readonly opensAtTop?: boolean;
  /** What follows the blocks, and still changes. */
  unfinished?(width: number, rows: number): string[];
  /** One without `run` closes the pager. */
  actions?(): readonly { readonly key: string; readonly hint: string; readonly run?: () => void }[];
}

/** Text with nothing left out. It follows the end until the user scrolls up. */
export class Pager implements View {
  readonly isFullScreen = true;
  private laidOut = { width: 0, blocks: 0, lines: [] as string[] };
  private lines: string[] = [];
  private top: number;
  private page = 1;
  private search = { text: '', isTyping: false, row: -1 };

  constructor(
    private readonly paged: Paged,
    private readonly theme: Theme,
    private readonly done: (action?: string) => void,
  ) {
    this.top = paged.opensAtTop ? 0 : Infinity;
  }

  render(width: number, height: number): string[] {
    const { theme, paged } = this;
    if (this.laidOut.width !== width) this.laidOut = { width, blocks: 0, lines: [] };
    const added = paged.blocks.slice(this.laidOut.blocks).flatMap((block) => block(width, true));
    this.laidOut = { width, blocks: paged.blocks.length, lines: this.laidOut.lines.concat(added) };

    this.page = Math.max(1, height - 4);
    this.lines = this.laidOut.lines.concat(paged.unfinished?.(width, this.page) ?? []);
    const top = Math.min(this.top, this.bottom);
    const shown = this.lines.slice(top, top + this.page).map((line) => this.marked(line));
    const rule = theme.dim('─'.repeat(width));
    const foot = theme.dim(spread(`  ${this.hint}`, `${top + shown.length}/${this.lines.length}`, width));
    return [`  ${paged.title()}`, rule, ...shown, ...Array<string>(this.page - shown.length).fill(''), rule, foot];
  }

  handleInput(key: string): void {
    if (this.search.isTyping) return this.typeSearch(key);
    const steps = { up: -1, down: 1, pageUp: -this.page, pageDown: this.page, home: -Infinity, end: Infinity };
    const name = (Object.keys(steps) as (keyof typeof steps)[]).find((each) => matchesKey(key, each));
    const typed = typedBy(key);
    const action = this.paged.actions?.().find((each) => each.key === typed);
    if (name) this.scrollTo(Math.min(this.top, this.bottom) + steps[name]);
    else if (typed === '/') this.search = { text: '', isTyping: true, row: -1 };
    else if (typed === 'n' || typed === 'N') this.find(typed === 'n' ? -1 : 1);
    else if (action) (action.run ?? (() => this.done(action.key)))();
    else if (isCancel(key) || typed === 'q' || matchesKey(key, 'ctrl+o')) this.done();
  }

  private get bottom(): number {
    return Math.max(0, this.lines.length - this.page);
  }

  private get hint(): string {
    const { text, isTyping, row } = this.search;
    if (isTyping) return `/${text}▏ enter searches · esc cancels`;
    const found = row < 0 ? `"${text}" is not here` : 'n earlier · N later';
    const actions = this.paged.actions?.().map(({ key, hint }) => `${key} ${hint}`) ?? [];
    return dotted([text ? found : '↑↓ pgup pgdn scroll', '/ searches', ...actions, 'esc closes']);
  }

  private scrollTo(top: number): void {
    this.top = top >= this.bottom ? Infinity : Math.max(0, top);
  }

  private typeSearch(key: string): void {
    const { search } = this;
    if (isCancel(key)) this.search = { text: '', isTyping: false, row: -1 };
    else if (matchesKey(key, 'backspace')) search.text = search.text.slice(0, -1);
    else if (!matchesKey(key, 'enter')) search.text += typedBy(key);
    else {
      search.isTyping = false;
      this.find(-1);
    }
  }

  /** It starts from the end, where the latest is, and goes round. */
  private find(step: number): void {
    const { search, lines } = this;
    const rows = lines.flatMap((line, row) => (this.placeIn(line) >= 0 ? row : []));
    const next = step < 0 ? rows.findLast((row) => row < search.row) : rows.find((row) => row > search.row);
    search.row = next ?? rows.at(step < 0 ? -1 : 0) ?? -1;
    if (search.row >= 0) this.scrollTo(search.row - (this.page >> 1));
  }

  private placeIn(line: string): number {
    const { text } = this.search;
    return text ? stripVTControlCharacters(line).toLowerCase().indexOf(text.toLowerCase()) : -1;
  }

  private marked(line: string): string {
    const start = this.placeIn(line);
    if (start < 0) return line;
    const [plain, end] = [stripVTControlCharacters(line), start + this.search.text.length];
    return plain.slice(0, start) + this.theme.inverse(plain.slice(start, end)) + plain.slice(end);
  }
}
