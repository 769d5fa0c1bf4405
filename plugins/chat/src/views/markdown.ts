import { Markdown, type MarkdownTheme } from '@earendil-works/pi-tui';
import { chop, hang } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';

/** The parser's time grows faster than its input. */
const LONGEST_PARSED = 100_000;
const TOO_DEEP = /^ *(?:> *|[-*+] +){12}/m;

let highlighter: typeof import('./highlight.ts') | undefined;

/** Rendering cannot wait, so this is awaited before a conversation has anything to show. */
export async function loadHighlighter(): Promise<void> {
  highlighter ??= await import('./highlight.ts');
}

export function markdown(text: string, theme: Theme, mark = '  '): Block {
  const source = theme.plain(text);
  return (width) => {
    const room = Math.max(4, width - 2);
    const lines = parsed(source, theme, room) ?? source.split('\n').flatMap((line) => chop(line, room));
    return ['', ...hang(mark, lines.slice(0, lines.findLastIndex(Boolean) + 1))];
  };
}

/** `undefined` for text that is too long, or nested more deeply than the parser's stack. */
function parsed(source: string, theme: Theme, width: number): string[] | undefined {
  if (source.length > LONGEST_PARSED || TOO_DEEP.test(source)) return undefined;
  try {
    return new Markdown(source, 0, 0, markdownTheme(theme)).render(width).map((line) => line.trimEnd());
  } catch {
    return undefined;
  }
}

function markdownTheme(theme: Theme): MarkdownTheme {
  const { bold, italic, underline, strikethrough, dim, cyan, blue } = theme;
  return {
    bold,
    italic,
    underline,
    strikethrough,
    heading: bold,
    link: blue,
    linkUrl: dim,
    code: cyan,
    quote: italic,
    quoteBorder: dim,
    hr: dim,
    listBullet: dim,
    codeBlock: (code) => code,
    codeBlockBorder: dim,
    codeBlockIndent: '',
    highlightCode: (code, label = '') =>
      highlighter?.highlight(code, /^[\w+#-]*/.exec(label.toLowerCase())?.[0] ?? '', theme) ?? code.split('\n'),
  };
}
