const FENCE = /^\s*(`{3,}|~{3,})/;
/** Not `1.`, which may stand before every item and would then be shown as it is. */
const LIST_ITEM = /^([-*+]|(?!1\b)\d+[.)]) +(?![*-] )\S./;
const PREVIEW_CHARACTERS = 6000;

/** Cuts streaming Markdown into pieces that nothing later can change, so that each is rendered only once. */
export class ReplyStream {
  private lines: string[] = [];
  private partial = '';
  private fence: { readonly marker: string; readonly row: number } | undefined;

  /** Gives the pieces that this text has finished. */
  add(text: string): string[] {
    const [first = '', ...rest] = text.split('\n');
    const finished: string[] = [];
    this.partial += first;
    for (const next of rest) {
      this.endLine(finished);
      this.partial = next;
    }
    if (this.startsPiece()) finished.push(this.lines.splice(0).join('\n'));
    return finished.filter((piece) => piece.trim());
  }

  /** Gives what is left, and starts afresh. */
  end(): string {
    const rest = [...this.lines, this.partial].join('\n');
    [this.lines, this.partial, this.fence] = [[], '', undefined];
    return rest;
  }

  /** The end of the unfinished piece, as Markdown that stands by itself. */
  preview(rows: number): string {
    const start = Math.max(0, this.lines.length - rows);
    const opening = this.fence && this.fence.row < start ? `${this.lines[this.fence.row]}\n` : '';
    return opening + [...this.lines.slice(start), this.partial].join('\n').slice(-PREVIEW_CHARACTERS);
  }

  /** An indented line after a gap may still belong to the list above it. A list is cut between its items. */
  private startsPiece(): boolean {
    if (this.fence) return false;
    if (this.lines.at(-1)?.trim() === '') return /^\S/.test(this.partial);
    return LIST_ITEM.test(this.partial) && this.lines.some((line) => /^([-*+]|\d+[.)]) /.test(line));
  }

  private endLine(finished: string[]): void {
    if (this.startsPiece()) finished.push(this.lines.splice(0).join('\n'));
    const [whole = '', marker] = FENCE.exec(this.partial) ?? [];
    const rest = this.partial.slice(whole.length);
    if (marker && !this.fence && !rest.includes('`')) this.fence = { marker, row: this.lines.length };
    else if (this.fence && marker?.startsWith(this.fence.marker) && !rest.trim()) this.fence = undefined;
    this.lines.push(this.partial);
  }
}
