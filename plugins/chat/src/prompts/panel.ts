import { matchesKey } from '@earendil-works/pi-tui';
import { wrap } from '../terminal/layout.ts';
import type { Block, Screen, View } from '../terminal/screen.ts';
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

export function isCancel(key: string): boolean {
  return matchesKey(key, 'escape') || matchesKey(key, 'ctrl+c');
}

/** A question with its control. A body too tall for the screen goes to the scrollback, so that none of it is cut. */
export class Panel implements View {
  private laidOut: { readonly width: number; readonly lines: string[] } | undefined;
  private hasSpilled = false;

  constructor(
    private readonly screen: Screen,
    private readonly theme: Theme,
    private readonly content: PanelContent,
    private readonly control: Control,
  ) {}

  render(width: number, height: number): string[] {
    const { theme, control } = this;
    const { title, accent = theme.dim } = this.content;
    const head = ['', accent('─'.repeat(width)), ...wrap('  ', title, width)];
    const foot = [
      '',
      ...control.render(width, Math.max(3, height - head.length - 4)),
      '',
      `  ${theme.dim(control.hint)}`,
    ];
    if (this.laidOut?.width !== width) this.laidOut = { width, lines: this.body(width) };
    const { lines } = this.laidOut;
    if (!this.hasSpilled && lines.length > 0 && head.length + lines.length + foot.length > height) {
      this.hasSpilled = true;
      this.screen.print((columns) => ['', ...wrap('  ', title, columns), ...this.body(columns)]);
    }
    if (!this.hasSpilled) return [...head, ...lines, ...foot];
    return [
      ...head,
      ...wrap('  ', theme.yellow(`It takes the ${lines.length} lines above. Scroll up to read them all.`), width),
      ...foot,
    ];
  }

  handleInput(key: string): void {
    this.control.handleInput(key);
  }

  private body(width: number): string[] {
    return this.content.body?.(width - 2, true).map((line) => `  ${line}`) ?? [];
  }
}
