import { Editor, type TUI } from '@earendil-works/pi-tui';
import type { Screen } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';

export function createEditor(screen: Screen, theme: Theme): Editor {
  const { cyan, dim } = theme;
  // This is all that the editor asks of the library's renderer.
  const host: Pick<TUI, 'terminal' | 'requestRender'> = {
    terminal: screen.terminal,
    requestRender: () => screen.requestRender(0),
  };
  const selectList = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
  const editor = new Editor(host as TUI, { borderColor: dim, selectList }, { paddingX: 2, autocompleteMaxVisible: 8 });
  editor.focused = true;
  return editor;
}

/** The editor between its two rules, with a prompt mark in its margin. */
export function editorLines(editor: Editor, theme: Theme, width: number, mark = '❯'): string[] {
  return editor
    .render(Math.max(8, width))
    .map((line, row) => (row === 1 ? `${theme.cyan(mark)}${line.slice(1)}` : line));
}
