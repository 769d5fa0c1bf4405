import type { Editor } from '@earendil-works/pi-tui';
import type { Awaitable, ContentPart, RunRequest } from '@troupejs/core';
import type { Screen } from '../terminal/screen.ts';
import { clipboardImage } from './clipboard.ts';
import { Completion, type Setting } from './completion.ts';
import { createEditor } from './editor.ts';
import { History } from './history.ts';
import { attachmentsIn } from './mentions.ts';

/** The editor turns a tab into spaces, which would spoil a pasted Makefile, so this stands in until it is sent. */
const TAB = '␉';

interface Surroundings extends Setting {
  readonly screen: Screen;
  attempt(action: () => Awaitable<unknown>): Promise<void>;
}

/** Where the user writes: the editor with its history, completion and pasted images. */
export class Composer {
  readonly editor: Editor;
  private readonly images: ContentPart[] = [];
  private history: History | undefined;

  constructor(
    private readonly chat: Surroundings,
    onSubmit: (text: string) => void,
  ) {
    this.editor = createEditor(chat.screen, chat.theme);
    this.editor.setAutocompleteProvider(new Completion(chat));
    this.editor.onSubmit = (text) => {
      if (!text) return;
      this.editor.addToHistory(text);
      onSubmit(text.replaceAll(TAB, '\t'));
      void chat.attempt(() => this.history?.add(text));
    };
  }

  get isEmpty(): boolean {
    return this.editor.getText() === '';
  }

  handleInput(key: string): void {
    this.editor.handleInput(key.length > 1 ? key.replaceAll('\t', TAB) : key);
  }

  restore(text: string): void {
    this.editor.setText(text.replaceAll('\t', TAB));
  }

  /** If this throws, nothing is saved either, so that the file is left as it is. */
  loadHistory(): void {
    const history = new History(this.chat.runtime);
    for (const entry of history.read()) this.editor.addToHistory(this.chat.theme.plain(entry));
    this.history = history;
  }

  async pasteImage(): Promise<void> {
    const number = this.images.push(await clipboardImage(this.chat.runtime));
    this.editor.insertTextAtCursor(`[image ${number}] `);
    this.chat.screen.requestRender();
  }

  /** A message with the pasted images whose marks are still in it, and the files that the user's own words name. */
  requestFor(text: string, typed = text): RunRequest {
    const images = this.images.filter((_, index) => text.includes(`[image ${index + 1}]`));
    return {
      prompt: images.length > 0 ? [{ type: 'text', text }, ...images] : text,
      attachments: attachmentsIn(typed, this.chat.runtime.environment),
    };
  }
}
