import { basename } from 'node:path';
import { parse, type Command, type Redirect, type SyntaxNode, type Word } from 'unbash';
import { isPlainSyntax, plainWords, type PlainWord } from './reading/plain.ts';

export interface SimpleCommand {
  /** Its words after quotes are removed, with any leading assignments. */
  readonly text: string;
  /** The same command behind wrappers and paths: `env X=1 /bin/rm a` is also `rm a`. Only refusals match these. */
  readonly disguises: readonly string[];
  /** The arguments whose value is known before it runs. */
  readonly literals: readonly string[];
  readonly hasExpansions: boolean;
  /** The program and its arguments, when the shell does no more to them than match file names. */
  readonly words?: readonly PlainWord[];
}

export interface ShellLine {
  readonly commands: SimpleCommand[];
  /** `path` is absent when the target is known only once the line runs. */
  readonly redirections: { readonly writes: boolean; readonly path?: string }[];
  /** It has substitutions, functions or nested shells, so its words do not tell all that it does. */
  indirect: boolean;
  /** Some command in it cannot be named at all. */
  unreadable: boolean;
  /** It only joins simple commands, in the foreground. */
  isPlain: boolean;
}

const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'fish']);
const EVALUATORS = new Set(['eval', 'trap']);
/** With these, a shell takes its commands from its input. */
const READS_INPUT = /^(-\w*s\w*|\/dev\/stdin)$/;
// prettier-ignore
const WRAPPERS = new Set([
  'env', 'sudo', 'doas', 'command', 'builtin', 'exec', 'nohup', 'nice', 'time', 'timeout', 'stdbuf', 'setsid', 'xargs', 'find',
]);
const INDIRECT = new Set([
  'CommandExpansion',
  'ProcessSubstitution',
  'ArithmeticExpansion',
  'ArithmeticCommand',
  'ArithmeticFor',
  'Function',
  'Coproc',
  'ParameterExpansion',
  'For',
  'Select',
  'TestCommand',
]);
const FIXED_PARTS = new Set(['Literal', 'SingleQuoted', 'AnsiCQuoted']);
const DEVICES = /^\/dev\/(null|stdout|stderr|stdin)$/;
const DEEPEST_NESTING = 4;
const MOST_DISGUISES = 64;

export function readShellLine(source: string): ShellLine {
  const line: ShellLine = { commands: [], redirections: [], indirect: false, unreadable: false, isPlain: true };
  scan(source, line, 0);
  const moves = line.commands.some(({ disguises }) => disguises.some((text) => /^(cd|pushd|popd)\b/.test(text)));
  const redirections = line.redirections.map((each) =>
    moves && !/^[/~]/.test(each.path ?? '') ? { writes: each.writes } : each,
  );
  return { ...line, redirections };
}

function scan(source: string, line: ShellLine, depth: number): void {
  if (depth > DEEPEST_NESTING) return void (line.unreadable = true);
  const script = parse(source);
  if (script.errors?.length) line.unreadable = true;
  // The parser fills in nested nodes lazily, and only serialising reaches them all.
  JSON.parse(JSON.stringify(script), (key, value: unknown) => {
    const node = value as SyntaxNode | null;
    if (key === 'errors' && Array.isArray(value) && value.length > 0) line.unreadable = true;
    if (INDIRECT.has(node?.type ?? '')) line.indirect = true;
    if (node?.type && !isPlainSyntax(node)) line.isPlain = false;
    if (node?.type === 'Command') addCommand(node, line, depth);
    if (node?.type === 'Redirect') addRedirection(node, line);
    return value;
  });
}

function addCommand({ name, prefix, suffix }: Command, line: ShellLine, depth: number): void {
  const assignments = prefix.filter((node) => node.type === 'Assignment').map((node) => node.text);
  const args = suffix.filter((node) => node.type === 'Word' || node.type === 'Assignment');
  const words = [...(name ? [name] : []), ...args].map((node) => (node.type === 'Word' ? node.value : node.text));
  if (assignments.length + words.length === 0) return;
  if (name && !isFixed(name) && name.value !== '[') line.unreadable = true;

  const isWrapped = WRAPPERS.has(basename(words[0] ?? ''));
  const tails = words
    .slice(0, isWrapped ? MOST_DISGUISES : 1)
    .map((word, index) => [basename(word), ...words.slice(index + 1)]);
  const literals = args.flatMap((node) => (node.type === 'Word' && isFixed(node) ? node.value : []));
  // A space inside a word is not a space between words: `"git status" x` does not run git.
  const spell = (word: string, index: number): string => (index === 0 && /\s/.test(word) ? JSON.stringify(word) : word);
  line.commands.push({
    text: [...assignments, ...words.map(spell)].join(' '),
    disguises: tails.map((tail) => tail.join(' ')),
    literals,
    hasExpansions: literals.length < args.length,
    words: name && prefix.length === 0 ? plainWords([name, ...args]) : undefined,
  });

  for (const [program = '', ...rest] of tails) {
    if (!SHELLS.has(program) && !EVALUATORS.has(program)) continue;
    line.indirect = true;
    const flag = rest.findIndex((word) => /^-\w*c\w*$/.test(word));
    const operands = rest.filter((word) => word !== '--');
    if (EVALUATORS.has(program)) scan(program === 'trap' ? (operands[0] ?? '') : operands.join(' '), line, depth + 1);
    else if (flag >= 0) scan(rest.slice(flag + 1).find((word) => !/^[-+]/.test(word)) ?? '', line, depth + 1);
    else if (rest.every((word) => word.startsWith('-')) || rest.some((word) => READS_INPUT.test(word)))
      line.unreadable = true;
  }
}

function addRedirection({ operator, target }: Redirect, line: ShellLine): void {
  const path = target && isFixed(target) ? target.value : undefined;
  const joinsStreams = operator.endsWith('&') && /^(\d+-?|-)$/.test(path ?? '');
  if (!joinsStreams && !DEVICES.test(path ?? '')) line.redirections.push({ writes: operator.includes('>'), path });
}

function isFixed({ parts = [] }: Word): boolean {
  return parts.every((part) =>
    (part.type === 'DoubleQuoted' ? part.parts : [part]).every(({ type }) => FIXED_PARTS.has(type)),
  );
}
