const MAX_CHARACTERS = 48_000;

/** The lines of one result, up to a number of them and a size. */
export class Page {
  readonly lines: string[] = [];
  /** A line was turned away. */
  overflowed = false;
  private size = 0;

  constructor(private readonly maxLines: number) {}

  /** `false` when the page is full. */
  add(line: string): boolean {
    this.size += line.length + 1;
    this.overflowed ||= this.lines.length >= this.maxLines || this.size > MAX_CHARACTERS;
    if (!this.overflowed) this.lines.push(line);
    return !this.overflowed;
  }

  text(notes: { readonly empty: string; readonly more: string }): string {
    return [...this.lines, ...(this.overflowed ? [`[${notes.more}]`] : [])].join('\n') || notes.empty;
  }
}
