/** A fenced block, which may be left open, or a span of code. */
const CODE = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|(?![^]))|(`+)[^\n]*?\2/gm;
const COMMENT = /^ {0,3}<!--[^]*?-->[ \t]*\n?/gm;
const IMPORT = /(?<![^\s([*_"'])@((?:\\ |[^\s`"'()[\]*<>])+)/g;
const CODE_OR_COMMENT = new RegExp(`${CODE.source}|(${COMMENT.source})`, 'gm');

/** Without the blocks of HTML comment, which are notes for people. */
export function withoutComments(text: string): string {
  if (!text.includes('<!--')) return text;
  return text.replace(CODE_OR_COMMENT, (whole, _fence, _span, comment?: string) => (comment ? '' : whole)).trim();
}

/** The paths that a text imports as `@path`, on a line of their own or inside one, but not in code. */
export function importsIn(text: string): string[] {
  if (!text.includes('@')) return [];
  const prose = withoutComments(text).replace(CODE, ' ');
  return [...prose.matchAll(IMPORT)].map(([, path = '']) => path.replace(/#.*|[.,;:!?]+$/, '').replaceAll('\\ ', ' '));
}
