import { matchesKey } from '@earendil-works/pi-tui';
import type { Transcript } from '../conversation/transcript.ts';
import { dotted, spread } from '../terminal/layout.ts';
import type { View } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { isCancel } from './panel.ts';

export interface Paged {
  readonly transcript: Transcript;
  title(): string;
  /** Gives the way to stop its run, while there is one. */
  stopper?(): (() => void) | undefined;
}

/** A transcript with nothing left out. It follows the end until the user scrolls up. */
export class Pager implements View {
  readonly isFullScreen = true;
  private laidOut = { width: 0, blocks: 0, lines: [] as string[] };
  private top = Infinity;
  private bottom = 0;
  private page = 1;

  constructor(
    private readonly paged: Paged,
    private readonly theme: Theme,
    private readonly done: () => void,
  ) {}

  render(width: number, height: number): string[] {
    const { theme, paged } = this;
    const { transcript } = paged;
    if (this.laidOut.width !== width) this.laidOut = { width, blocks: 0, lines: [] };
    const added = transcript.blocks.slice(this.laidOut.blocks).flatMap((block) => block(width, true));
    this.laidOut = { width, blocks: transcript.blocks.length, lines: this.laidOut.lines.concat(added) };

    this.page = Math.max(1, height - 4);
    const lines = this.laidOut.lines.concat(transcript.unfinished(width, this.page));
    this.bottom = Math.max(0, lines.length - this.page);
    const top = Math.min(this.top, this.bottom);
    const shown = lines.slice(top, top + this.page);
    const hint = dotted(['↑↓ pgup pgdn home end scroll', paged.stopper?.() && 'x stops it', 'esc closes']);
    const rule = theme.dim('─'.repeat(width));
    const foot = theme.dim(spread(`  ${hint}`, `${top + shown.length}/${lines.length}`, width));
    return [`  ${paged.title()}`, rule, ...shown, ...Array<string>(this.page - shown.length).fill(''), rule, foot];
  }

  handleInput(key: string): void {
    const steps = { up: -1, down: 1, pageUp: -this.page, pageDown: this.page, home: -Infinity, end: Infinity };
    const name = (Object.keys(steps) as (keyof typeof steps)[]).find((each) => matchesKey(key, each));
    if (name) {
      const top = Math.max(0, Math.min(this.top, this.bottom) + steps[name]);
      this.top = top >= this.bottom ? Infinity : top;
    }
    if (matchesKey(key, 'x')) this.paged.stopper?.()?.();
    if (isCancel(key) || matchesKey(key, 'q') || matchesKey(key, 'ctrl+o')) this.done();
  }
}
