/** A line that has not ended is held back up to this length, since its next frame may replace it. */
const LONGEST_HELD = 16_000;

// oxlint-disable no-control-regex -- Controls are just what this file is about.
const CONTROLS = /[\r\x08\x1b]/;
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
const BACKSPACED = /[^\x08]?\x08/gu;

/** Turns a stream meant for a terminal into what a person would see in the end: no colours, and one frame of each line. */
export class ScreenText {
  private held = '';

  push(piece: string): string {
    const text = this.held + piece;
    const end = text.lastIndexOf('\n') + 1;
    this.held = text.slice(end);
    if (this.held.length > LONGEST_HELD) {
      this.held = this.held.slice(Math.max(0, this.held.lastIndexOf('\r', this.held.length - LONGEST_HELD / 4)));
    }
    return asSeen(text.slice(0, end)) + (this.held.length > LONGEST_HELD ? this.flush() : '');
  }

  /** The line that has not ended, as it looks now. */
  get unfinished(): string {
    return asSeen(this.held);
  }

  flush(): string {
    const { held } = this;
    this.held = '';
    return asSeen(held);
  }
}

function asSeen(text: string): string {
  if (!CONTROLS.test(text)) return text;
  const lines = text.replace(TO_FIRST_COLUMN, '\r').replace(ESCAPES, '').split('\n');
  return lines
    .map((line) => (line.split('\r').findLast((frame) => frame.trim()) ?? '').replace(BACKSPACED, ''))
    .join('\n');
}
