import { CURSOR_MARKER, type Editor } from '@earendil-works/pi-tui';
import { createEditor, editorLines } from '../input/editor.ts';
import type { Screen } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { isCancel, type Control } from './panel.ts';

export interface FieldOptions {
  readonly isSecret?: boolean;
  readonly initial?: string;
}

export class TextField implements Control {
  readonly hint = 'enter confirms · esc cancels';
  private readonly editor: Editor;

  constructor(
    screen: Screen,
    private readonly theme: Theme,
    private readonly options: FieldOptions,
    private readonly done: (text?: string) => void,
  ) {
    this.editor = createEditor(screen, theme);
    this.editor.setText(theme.plain(options.initial ?? ''));
    this.editor.onSubmit = done;
  }

  render(width: number): string[] {
    const dots = '•'.repeat(Math.min(this.editor.getExpandedText().length, Math.max(0, width - 6)));
    if (this.options.isSecret) return [`  ${this.theme.cyan('❯')} ${dots}${CURSOR_MARKER}`];
    return editorLines(this.editor, this.theme, width - 2)
      .slice(1, -1)
      .map((line) => `  ${line}`);
  }

  handleInput(key: string): void {
    if (isCancel(key)) this.done();
    else this.editor.handleInput(key);
  }
}
