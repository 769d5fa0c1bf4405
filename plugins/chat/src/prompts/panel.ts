import { decodeKittyPrintable, matchesKey } from '@earendil-works/pi-tui';
import { fit, wrap } from '../terminal/layout.ts';
import type { Block, View } from '../terminal/screen.ts';
import type { Painter, Theme } from '../terminal/theme.ts';

/** The part of a prompt that takes the answer. */
export interface Control extends View {
  readonly hint: string;
}

export interface PanelContent {
  /** Already safe and styled. */
  readonly title: string;
  readonly body?: Block;
  readonly accent?: Painter;
}

/** The text that a key types, or nothing. */
export function typedBy(key: string): string {
  const pasted = key.replace('\x1b[200~', '').replace('\x1b[201~', '');
  return decodeKittyPrintable(key) ?? (/^\P{Cc}+$/u.test(pasted) ? pasted : '');
}

/** -1 for a key that moves up, 1 for one that moves down. */
export function stepOf(key: string): number {
  if (matchesKey(key, 'up') || matchesKey(key, 'shift+tab')) return -1;
  return matchesKey(key, 'down') || matchesKey(key, 'tab') ? 1 : 0;
}

export function isCancel(key: string): boolean {
  return matchesKey(key, 'escape') || matchesKey(key, 'ctrl+c');
}

/** The fewest lines of a body that are worth the room. */
const LEAST_BODY = 4;

/** A question with its control. A body too tall for the screen is paged, from its start. */
export class Panel implements View {
  private laidOut: { readonly width: number; readonly lines: string[] } | undefined;
  private top = 0;
  private page = 1;

  constructor(
    private readonly theme: Theme,
    readonly content: PanelContent,
    private readonly control: Control,
  ) {}

  render(width: number, height: number): string[] {
    const { theme, control } = this;
    const { title, body, accent = theme.dim } = this.content;
    if (this.laidOut?.width !== width) {
      this.laidOut = { width, lines: body?.(width - 2, true).map((line) => `  ${line}`) ?? [] };
    }
    const { lines } = this.laidOut;
    const head = ['', accent('─'.repeat(width)), ...wrap('  ', title, width)];
    const room = Math.max(3, height - head.length - 3 - Math.min(lines.length, LEAST_BODY));
    const foot = [...control.render(width, room), '', `  ${theme.dim(control.hint)}`];
    const free = height - head.length - foot.length - 1;
    if (lines.length <= Math.max(0, free)) return [...head, ...lines, '', ...foot];

    this.page = Math.max(1, free);
    this.top = Math.max(0, Math.min(this.top, lines.length - this.page));
    const place = `  Lines ${this.top + 1} to ${this.top + this.page} of ${lines.length} · pgdn and pgup show the rest`;
    return [...head, ...lines.slice(this.top, this.top + this.page), theme.yellow(fit(place, width)), ...foot];
  }

  handleInput(key: string): void {
    if (matchesKey(key, 'pageDown')) this.top += this.page;
    else if (matchesKey(key, 'pageUp')) this.top -= this.page;
    else this.control.handleInput(key);
  }
}
