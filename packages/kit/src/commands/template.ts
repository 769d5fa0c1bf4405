import { TroupeError } from '@troupejs/core';
import type { CommandPart } from '../contracts/index.ts';
import { shellQuote } from '../process/shell-quote.ts';

/** Where a template takes its arguments. */
export interface Placeholders {
  /** It has the flag `g`. */
  readonly pattern: RegExp;
  /** `undefined` leaves that placeholder as it is written. */
  valueOf(match: RegExpExecArray): string | undefined;
  /** Follows a template in which no placeholder took the argument. */
  readonly otherwise: string;
  /** Follows one in which they took only a part of it. */
  readonly leftOver?: string;
}

/** How a template asks for a command's output or a file: in one pattern with the flag `g`, as the named groups. */
export type Marks = RegExp;

/** `@file`. */
export const FILE_MARKS: Marks = /(?<![^\s(["'])@(?<file>[^\s`"')\],;]*[^\s`"')\],;.:!?])/g;

const SHELL_MARKS = /^```![ \t]*\n(?<script>.*?)\n```|(?<![^\s(["'])!`(?<shell>[^`]+)`/;

/** `` !`command` ``, a fence that opens with `` ```! ``, and `@file`. */
export const USUAL_MARKS: Marks = new RegExp(`${SHELL_MARKS.source}|${FILE_MARKS.source}`, 'gms');

/** It means the same wherever it stands in a command. */
const HARMLESS = /^[\p{L}\p{N}_@%+=:,./ -]*$/u;

/** The template is cut up before the arguments go in, so nothing that the user typed can become a command or a file. */
export function toParts(template: string, placeholders: Placeholders, marks?: Marks): CommandPart[] {
  let isTaken = false;
  const fill = (text: string, insert: (value: string, before: string) => string = (value) => value): string => {
    let filled = '';
    let position = 0;
    for (const match of text.matchAll(placeholders.pattern)) {
      const value = placeholders.valueOf(match);
      if (value === undefined) continue;
      isTaken = true;
      filled += text.slice(position, match.index) + insert(value, text.slice(0, match.index));
      position = match.index + match[0].length;
    }
    return filled + text.slice(position);
  };

  const parts: CommandPart[] = [];
  let position = 0;
  for (const match of marks ? template.matchAll(marks) : []) {
    const { script, shell = script, file = '' } = match.groups ?? {};
    parts.push(fill(template.slice(position, match.index)));
    if (shell !== undefined) parts.push({ shell: fill(shell, quoted).trim() });
    else parts.push({ file: fill(file), written: fill(match[0]), ...(fill(file) !== file && { isArgument: true }) });
    position = match.index + match[0].length;
  }
  parts.push(fill(template.slice(position)));
  const ending = isTaken ? placeholders.leftOver : placeholders.otherwise;
  return ending ? [...parts, `\n\n${ending}`] : parts;
}

function quoted(value: string, before: string): string {
  if (HARMLESS.test(value)) return value;
  if (/\$[({[']|`|<<|#|\\$/.test(before)) {
    const cause = `${JSON.stringify(value)} cannot be kept as mere text at that place of its inline command.`;
    throw new TroupeError('unsafe-argument', `${cause} Use only letters, digits, spaces and _@%+=:,./-`);
  }
  const open = before.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, '').match(/['"]/)?.[0] ?? '';
  return open + shellQuote(value) + open;
}

/** Words, of which one in quotes may hold spaces. */
export function splitArguments(argument: string): string[] {
  return [...argument.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word);
}

/** `$ARGUMENTS`, and single ones as `$0`, `$ARGUMENTS[0]` or by the `names` that the file declares. */
export function zeroBased(argument: string, names: readonly string[] = []): Placeholders {
  const words = splitArguments(argument);
  return {
    pattern: /(?<!\\)\$(?:ARGUMENTS\[(\d+)\]|(\d+)(?!\w)|(ARGUMENTS|[A-Za-z_]\w*))/g,
    valueOf([, indexed, position = indexed, name = '']) {
      if (position !== undefined) return words[Number(position)];
      if (name === 'ARGUMENTS') return argument;
      return names.includes(name) ? (words[names.indexOf(name)] ?? '') : undefined;
    },
    otherwise: argument && `ARGUMENTS: ${argument}`,
  };
}
