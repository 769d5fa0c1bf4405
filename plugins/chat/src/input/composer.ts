import type { Editor } from '@earendil-works/pi-tui';
import type { Awaitable, ContentPart } from '@troupejs/core';
import type { Outgoing } from '../conversation/outbox.ts';
import type { Screen } from '../terminal/screen.ts';
import { clipboardImage } from './clipboard.ts';
import { Completion, type Setting } from './completion.ts';
import { createEditor } from './editor.ts';
import { History } from './history.ts';
import { mentionWords, readMentions } from './mentions.ts';
import { parseCommand } from './slash.ts';

/** The editor turns a tab into spaces, which would spoil a pasted Makefile, so this stands in until it is sent. */
const TAB = '␉';
const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];

interface Surroundings extends Setting {
  readonly screen: Screen;
  attempt(action: () => Awaitable<unknown>): Promise<void>;
}

/** Where the user writes: the editor with its history, completion and pasted images. */
export class Composer {
  readonly editor: Editor;
  /** What was sent in this project, oldest first. */
  readonly earlier: string[] = [];
  private readonly images: ContentPart[] = [];
  private history: History | undefined;
  /** The `@words` that were pasted into the draft, and those of each text that has left it. */
  private pasted: string[] = [];
  private readonly pastedIn = new Map<string, readonly string[]>();

  constructor(
    private readonly chat: Surroundings,
    onSubmit: (text: string) => void,
  ) {
    this.editor = createEditor(chat.screen, chat.theme);
    this.editor.setAutocompleteProvider(new Completion(chat, () => chat.screen.terminal.columns));
    this.editor.onSubmit = (text) => {
      if (text) onSubmit(this.remember(text));
    };
  }

  get text(): string {
    return this.editor.getText();
  }

  /** With each paste in full. */
  get wholeText(): string {
    return this.editor.getExpandedText().replaceAll(TAB, '\t');
  }

  get isEmpty(): boolean {
    return this.text === '';
  }

  get holdsCommand(): boolean {
    return parseCommand(this.text.trim()) !== undefined || this.text.startsWith('!');
  }

  handleInput(key: string): void {
    if (this.isEmpty) this.pasted = [];
    if (key.startsWith(PASTE_START))
      this.pasted.push(...mentionWords(key.slice(PASTE_START.length, -PASTE_END.length)));
    this.editor.handleInput(key.length > 1 ? key.replaceAll('\t', TAB) : key);
  }

  /** Empties the editor, and gives what it held. */
  take(): string {
    const text = this.wholeText.trim();
    this.editor.setText('');
    return text;
  }

  /** Notes a text that is being sent, and gives it as the user meant it. */
  remember(shown: string): string {
    const text = shown.replaceAll(TAB, '\t');
    if (this.pasted.length > 0) this.pastedIn.set(text, this.pasted.splice(0));
    this.earlier.push(shown);
    this.editor.addToHistory(shown);
    void this.chat.attempt(() => this.history?.add(shown));
    return text;
  }

  setText(text: string): void {
    this.editor.setText(text.replaceAll('\t', TAB));
  }

  /** Puts messages that were not answered back, ahead of the draft. */
  giveBack(texts: readonly string[]): void {
    if (texts.length === 0) return;
    if (this.isEmpty) this.pasted = [];
    this.pasted.push(...texts.flatMap((text) => this.pastedIn.get(text) ?? []));
    this.setText([...texts, this.wholeText].filter(Boolean).join('\n\n'));
  }

  /** If this throws, nothing is saved either, so that the file is left as it is. */
  loadHistory(): void {
    const history = new History(this.chat.runtime);
    this.earlier.push(...history.read().map((entry) => this.chat.theme.plain(entry)));
    for (const entry of this.earlier) this.editor.addToHistory(entry);
    this.history = history;
  }

  async pasteImage(): Promise<void> {
    const number = this.images.push(await clipboardImage(this.chat.runtime));
    this.editor.insertTextAtCursor(`[image ${number}] `);
    this.chat.screen.requestRender();
  }

  /** A message with the pasted images whose marks are still in it, and the files that the user's own words name. */
  messageOf(text: string): Outgoing & { readonly warnings: readonly string[] } {
    const images = this.images.filter((_, index) => text.includes(`[image ${index + 1}]`));
    return { text, images, ...readMentions(text, this.pastedIn.get(text) ?? [], this.chat.runtime.environment) };
  }
}
