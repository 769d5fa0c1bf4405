import { setTimeout as sleep } from 'node:timers/promises';
import { CURSOR_MARKER, isKeyRelease, ProcessTerminal, visibleWidth } from '@earendil-works/pi-tui';
import { fit } from './layout.ts';

/** Something finished, as lines no wider than `width`. With `whole`, nothing is left out for brevity. */
export type Block = (width: number, whole?: boolean) => string[];

/** What is at the bottom of the screen and still changes. */
export interface View {
  /** It covers the screen for a while, and what was there comes back afterwards. */
  readonly isFullScreen?: boolean;
  render(width: number, height: number): string[];
  handleInput(key: string): void;
}

const FRAME_MS = 33;
const RESIZE_MS = 60;
/** The library switches a keyboard mode on this long after its start, even if it has been stopped by then. */
const KEYBOARD_SETTLES_MS = 160;
const KEPT_BLOCKS = 300;
const [SAVE_TITLE, RESTORE_TITLE] = ['\x1b[22;0t', '\x1b[23;0t'];

/**
 * Prints each block once, into the terminal's own scrollback, and redraws only the view below them.
 * The library's renderer would go through the whole history at every key, and wipe the scrollback at a resize.
 */
export class Screen {
  readonly terminal = new ProcessTerminal();
  private view: View | undefined;
  private unprinted: Block[] = [];
  private recent: Block[] = [];
  private drawn: string[] = [];
  private cursorRow = 0;
  private size = '';
  private isCovered = false;
  private title: string | undefined;
  private frame: { readonly due: number; readonly timer: NodeJS.Timeout } | undefined;
  private resizing: NodeJS.Timeout | undefined;
  private keyboardSettled: Promise<void> | undefined;

  open(view: View): void {
    this.view = view;
    this.size = this.measure();
    process.once('exit', this.release);
    this.terminal.start(this.onKey, this.onResize);
    this.terminal.hideCursor();
    this.keyboardSettled = sleep(KEYBOARD_SETTLES_MS);
  }

  show(view: View): void {
    this.view = view;
    this.requestRender();
  }

  print(block: Block): void {
    this.unprinted.push(block);
    this.requestRender();
  }

  requestRender(delayMs = FRAME_MS): void {
    const due = performance.now() + delayMs;
    if (!this.view || (this.frame && this.frame.due <= due)) return;
    clearTimeout(this.frame?.timer);
    this.frame = { due, timer: setTimeout(() => this.draw(), delayMs) };
  }

  /** Moves what is on the screen into the scrollback. */
  clear(): void {
    this.erase();
    this.terminal.write(`${'\n'.repeat(this.terminal.rows - 1)}\x1b[H`);
    this.recent = [];
    this.requestRender();
  }

  /** Gives the terminal back to the shell until the job is resumed. */
  suspend(): void {
    const { view } = this;
    this.release();
    // This returns once the process is continued.
    process.kill(0, 'SIGTSTP');
    if (view) this.open(view);
    this.requestRender();
  }

  /** Lends the terminal to another program. What is printed meanwhile waits. */
  async lend<T>(work: () => Promise<T>): Promise<T> {
    const { view } = this;
    await this.close();
    try {
      return await work();
    } finally {
      if (view) this.open(view);
      this.requestRender();
    }
  }

  ring(): void {
    this.terminal.write('\x07');
  }

  /** `title` must be one line of plain text. The terminal's own title comes back when it is released. */
  setTitle(title: string): void {
    if (title === this.title) return;
    this.terminal.write(`${this.title === undefined ? SAVE_TITLE : ''}\x1b]0;${title}\x1b\\`);
    this.title = title;
  }

  async close(): Promise<void> {
    await this.keyboardSettled;
    await this.terminal.drainInput(300, 30);
    this.release();
  }

  private readonly release = (): void => {
    process.off('exit', this.release);
    clearTimeout(this.resizing);
    clearTimeout(this.frame?.timer);
    [this.resizing, this.frame] = [undefined, undefined];
    try {
      this.erase();
    } finally {
      if (this.title !== undefined) this.terminal.write(`\x1b]0;\x1b\\${RESTORE_TITLE}`);
      [this.view, this.title] = [undefined, undefined];
      this.terminal.showCursor();
      this.terminal.stop();
    }
  };

  private readonly onKey = (key: string): void => {
    if (isKeyRelease(key)) return;
    // The editor drops the other control characters from a paste, and would echo these.
    this.view?.handleInput(key.replace(/[\u0080-\u009f]/g, ''));
    // A key does not wait for the next frame, but those that came in together share one.
    this.requestRender(0);
  };

  /** Terminals rewrap in different ways, so the only known place to start from is the top of the screen. */
  private readonly onResize = (): void => {
    if (!this.resizing && this.measure() === this.size) return;
    clearTimeout(this.resizing);
    this.resizing = setTimeout(() => {
      const { columns, rows } = this.terminal;
      const room = this.isCovered ? 0 : rows - (this.view?.render(columns, rows - 1).length ?? 0);
      let tail: string[] = [];
      for (const block of this.recent.toReversed()) if (tail.length < room) tail = [...block(columns), ...tail];
      const lines = tail.slice(Math.max(0, tail.length - room)).map((line) => `${line}\x1b[0m\r\n`);
      this.terminal.write(`\x1b[H\x1b[J${lines.join('')}`);
      [this.drawn, this.cursorRow, this.size, this.resizing] = [[], 0, this.measure(), undefined];
      this.draw();
    }, RESIZE_MS);
  };

  private measure(): string {
    return `${this.terminal.columns}x${this.terminal.rows}`;
  }

  private erase(): void {
    this.cover(false);
    this.paint([]);
  }

  private cover(isWanted: boolean): void {
    if (isWanted === this.isCovered) return;
    if (isWanted) this.paint([]);
    this.terminal.write(isWanted ? '\x1b[?1049h\x1b[H\x1b[J' : '\x1b[?1049l');
    [this.drawn, this.cursorRow, this.isCovered] = [[], 0, isWanted];
  }

  private draw(): void {
    clearTimeout(this.frame?.timer);
    this.frame = undefined;
    if (!this.view || this.resizing) return;
    const { columns, rows } = this.terminal;
    this.cover(this.view.isFullScreen === true);
    this.paint(this.view.render(columns, rows - 1).slice(1 - rows));
  }

  private paint(marked: readonly string[]): void {
    const { columns } = this.terminal;
    const live = marked.map((line) => line.replace(CURSOR_MARKER, ''));
    const blocks = this.isCovered ? [] : this.unprinted.splice(0);
    if (blocks.length > 0) this.recent = [...this.recent, ...blocks].slice(-KEPT_BLOCKS);
    const printed = blocks.flatMap((block) => block(columns));

    let output = `${up(this.cursorRow)}\r`;
    if (printed.length > 0) output += `\x1b[J${printed.map((line) => `${line}\x1b[0m\r\n`).join('')}`;
    const before = printed.length > 0 ? [] : this.drawn;
    output += live.map((line, row) => (line === before[row] ? '' : `\x1b[2K${fit(line, columns)}\x1b[0m`)).join('\r\n');
    if (live.length < before.length) output += live.length > 0 ? `\r\n\x1b[J${up(1)}` : '\x1b[J';

    // The editor draws its own cursor. The real one goes there too, because input methods open beside it.
    const row = marked.findIndex((line) => line.includes(CURSOR_MARKER));
    const last = Math.max(0, live.length - 1);
    const column = visibleWidth(marked[row]?.split(CURSOR_MARKER)[0] ?? '');
    [this.drawn, this.cursorRow] = [live, row < 0 ? last : row];
    this.terminal.write(`\x1b[?2026h${output}${up(last - this.cursorRow)}\x1b[${column + 1}G\x1b[?2026l`);
  }
}

function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : '';
}
