import type { SyntaxNode } from 'unbash';

export interface PlainWord {
  readonly value: string;
  /** The shell may replace it with the names of files. */
  readonly isGlob: boolean;
}

// prettier-ignore
const PLAIN_NODES = new Set([
  'Script', 'Statement', 'CompoundList', 'Subshell', 'Pipeline', 'AndOr', 'Command', 'Redirect', 'FileDescriptor',
  'Word', 'Literal', 'Glob', 'SingleQuoted', 'DoubleQuoted',
]);
const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"|\\./gs;
/** Unquoted, anything else means something to bash or to zsh. So do `~`, `=` and `^` at the start. */
const HARMLESS = /^(?![~=^])[\p{L}\p{N}_@%+=:,./~^*?-]*$/u;

/** Whether a node of a parsed line is one that hides no variable, loop or job. */
export function isPlainSyntax(node: SyntaxNode): boolean {
  return PLAIN_NODES.has(node.type) && !(node.type === 'Statement' && node.background);
}

export function plainWords(nodes: readonly SyntaxNode[]): PlainWord[] | undefined {
  const words = nodes.flatMap((node) => {
    if (node.type !== 'Word') return [];
    const unquoted = node.text.replace(QUOTED, '_');
    return HARMLESS.test(unquoted) ? { value: node.value, isGlob: /[*?]/.test(unquoted) || isZshGlob(unquoted) } : [];
  });
  return words.length === nodes.length ? words : undefined;
}

/** To zsh, `^` may stand for "anything but". In `HEAD^` it is git's. */
function isZshGlob(unquoted: string): boolean {
  return unquoted.replace(/HEAD[~^\d]*/g, '').includes('^');
}
