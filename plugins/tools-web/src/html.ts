import { withinTime } from '@troupejs/kit/tools';
import TurndownService from 'turndown';

const TIMEOUT_MS = 10_000;
const UNREAD = new Set(['SCRIPT', 'STYLE', 'NOSCRIPT', 'TEMPLATE', 'SVG', 'IFRAME', 'NAV']);

/** The little of the DOM that the rules use. */
interface Element {
  readonly nodeName: string;
  readonly isBlock: boolean;
  readonly textContent: string;
  readonly children: ArrayLike<Element>;
  getAttribute(name: string): string | null;
}

type Rule = readonly [fits: (element: Element) => boolean, write: (content: string, element: Element) => string];

/** A page as Markdown with whole addresses in its links, or as bare text. */
export function convertHtml(html: string, format: 'markdown' | 'text', base?: URL): string {
  const service = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-' });
  // A model reads `snake_case` better than `snake\_case`.
  service.escape = (text) => text;
  const plain: Rule = [() => true, (content, { isBlock }) => (isBlock ? `\n\n${content}\n\n` : content)];
  const unread: Rule = [({ nodeName }) => UNREAD.has(nodeName.toUpperCase()), () => ''];
  // A later rule beats an earlier one.
  for (const [index, [fits, write]] of [...(format === 'text' ? [plain] : markdownRules(base)), unread].entries()) {
    service.addRule(String(index), {
      filter: (node: unknown) => fits(node as Element),
      replacement: (content, node: unknown) => write(content, node as Element),
    });
  }
  return withinTime(TIMEOUT_MS, 'The page took more than 10 s to convert.', () => service.turndown(html));
}

function markdownRules(base: URL | undefined): Rule[] {
  const is =
    (...names: string[]): Rule[0] =>
    ({ nodeName }) =>
      names.includes(nodeName);
  return [
    [is('TITLE'), (content) => `Title: ${content}\n\n`],
    [is('A'), (content, element) => link(content.trim(), element.getAttribute('href'), base)],
    [is('IMG'), (_, element) => (element.getAttribute('alt') ? `[image: ${element.getAttribute('alt')}]` : '')],
    [is('PRE'), (_, { textContent }) => fenced(textContent)],
    [is('THEAD', 'TBODY', 'TFOOT'), (content) => content],
    [is('TH', 'TD'), (content) => ` ${content.trim().replaceAll('\n', ' ').replaceAll('|', '\\|')} |`],
    [is('TR'), (content, { children }) => `\n|${content}${headerRule(Array.from(children))}\n`],
  ];
}

function link(text: string, href: string | null, base: URL | undefined): string {
  const target = href === null || href.startsWith('#') ? null : URL.parse(href, base?.href);
  return text && target?.protocol.startsWith('http') ? `[${text}](${target.href})` : text;
}

function fenced(code: string): string {
  const fence = code.includes('```') ? '~~~~' : '```';
  return `\n\n${fence}\n${code.trimEnd()}\n${fence}\n\n`;
}

function headerRule(cells: readonly Element[]): string {
  return cells.every(({ nodeName }) => nodeName === 'TH') ? `\n|${' --- |'.repeat(cells.length)}` : '';
}
