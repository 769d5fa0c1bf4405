import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { notice, thought } from '../views/blocks.ts';
import { markdown } from '../views/markdown.ts';
import { ReplyStream } from './reply-stream.ts';

/** Laying the unfinished part out takes milliseconds, which a key's echo must not wait for. */
const PREVIEW_MS = 90;

/** One answer of a model, from its first word to its last, however often it has to be asked for. */
export class Reply {
  hasStreamed = false;
  private readonly stream = new ReplyStream();
  private reasoning = '';
  private printed: string[] = [];
  /** After an attempt has printed something and failed, the next prints nothing until it is whole. */
  private held: string[] | undefined;
  private preview: { readonly lines: string[]; readonly key: string; readonly until: number } | undefined;

  constructor(
    private readonly theme: Theme,
    private readonly add: (block: Block) => void,
  ) {}

  write(kind: 'text' | 'reasoning', text: string): void {
    if (kind === 'reasoning') return void (this.reasoning += text);
    this.endThought();
    this.hasStreamed = true;
    for (const piece of this.stream.add(text)) {
      if (this.held) this.held.push(piece);
      else this.print(piece);
    }
  }

  /** What has come so far is void. */
  restart(): void {
    this.stream.end();
    [this.hasStreamed, this.reasoning] = [false, ''];
    this.held = this.printed.length > 0 ? [] : undefined;
  }

  end(): void {
    this.endThought();
    const pieces = [...(this.held ?? []), this.stream.end()].filter((piece) => piece.trim());
    if (this.held && this.printed.every((piece, index) => piece.trim() === pieces[index]?.trim())) {
      pieces.splice(0, this.printed.length);
    } else if (this.held) {
      this.add(notice('warning', 'The reply above was cut off, and is discarded.', this.theme));
      this.printed = [];
    }
    for (const piece of pieces) this.print(piece);
    [this.hasStreamed, this.printed, this.held] = [false, [], undefined];
  }

  unfinished(width: number, rows: number): string[] {
    const key = [width, this.printed.length, this.hasStreamed, this.reasoning === ''].join();
    if (this.preview?.key !== key || this.preview.until < Date.now()) {
      this.preview = { lines: this.layOut(width, rows), key, until: Date.now() + PREVIEW_MS };
    }
    return this.preview.lines.slice(-rows);
  }

  private layOut(width: number, rows: number): string[] {
    const text = [...(this.held?.slice(-rows) ?? []), this.stream.preview(rows)].join('\n');
    if (text.trim()) return this.blockOf(text)(width).slice(-rows);
    return this.reasoning ? thought(this.reasoning.slice(-width * 3), this.theme)(width, true).slice(-4) : [];
  }

  private print(piece: string): void {
    this.add(this.blockOf(piece));
    this.printed.push(piece);
  }

  /** The next item of a list follows without a gap. */
  private blockOf(piece: string): Block {
    const before = this.printed.at(-1);
    const block = markdown(piece, this.theme, before === undefined ? '● ' : '  ');
    return before === undefined || /\n\s*$/.test(before) ? block : (width) => block(width).slice(1);
  }

  private endThought(): void {
    if (this.reasoning.trim() && !this.held) this.add(thought(this.reasoning, this.theme));
    this.reasoning = '';
  }
}
