import { stripVTControlCharacters } from 'node:util';
import { messageOf, type Diagnostic } from '@troupejs/core';
import { YAMLException } from 'js-yaml';
import { isMap, mapNode, UnsafeData, type DataNode } from './data-node.ts';
import { knownKey, type FrontmatterKeys } from './keys.ts';
import { recover, restrictionOn, type Entries } from './recover.ts';
import { parseYaml } from './yaml.ts';

export interface Frontmatter {
  /** A map. Absent when the file has no frontmatter. After an error it holds what could still be read. */
  readonly data?: DataNode;
  /** Trimmed, with `\n` line ends. */
  readonly body: string;
  readonly bodyLine: number;
  /** They have no `path`. After an error, the file must not be used for more than its name. */
  readonly problems: readonly Diagnostic[];
}

const MAX_CHARACTERS = 64 * 1024;
const FENCE = /^\s*-{3,}\s*$/;
const PREAMBLE = /^\s*(#|$)/;

/** Reads Markdown with YAML frontmatter as people really write it. It never throws, and never drops a restriction. */
export function parseFrontmatter(text: string, keys: FrontmatterKeys): Frontmatter {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const opening = lines.findIndex((line) => !PREAMBLE.test(line));
  const isFenced = FENCE.test(lines[opening] ?? '');
  const indent = isFenced ? indentOf(lines[opening] as string) : Infinity;
  const closing = lines.findIndex((line, index) => index > opening && FENCE.test(line) && indentOf(line) <= indent);
  if (!isFenced || closing < 0) return withoutFences(lines, keys);

  const { entries, problems } = readBlock(lines.slice(opening + 1, closing), opening + 2, keys);
  const isTwoRules = problems.every(isWarning) && !entries.some(([key]) => knownKey(key, keys));
  if (isTwoRules && (opening > 0 || problems.length > 0)) return withoutFences(lines, keys);
  const [data, repeats] = collect(entries, keys);
  return { data, ...bodyFrom(lines, closing + 1), problems: [...problems, ...repeats] };
}

function readBlock(written: readonly string[], firstLine: number, keys: FrontmatterKeys): Entries {
  const block = written.map(tidy);
  const margin = indentOf(block.find((line) => !PREAMBLE.test(line)) ?? '');
  const lines = block.map((line) => line.slice(Math.min(margin, indentOf(line))));
  const text = lines.join('\n');
  try {
    if (text.length > MAX_CHARACTERS) throw new UnsafeData('it is larger than 64 KiB. Move long text to the body');
    const parsed = parseStrictly(text, lines, firstLine, keys);
    if (!('reason' in parsed)) return parsed;
    const { entries, problems } = recover(lines, firstLine, keys);
    const message = `The frontmatter is not valid YAML (${parsed.reason}), so it was read line by line. Put quotes around text that holds a colon, and indent text that runs over several lines.`;
    return {
      entries,
      problems: [...problems, { severity: 'warning', code: 'invalid-yaml', line: parsed.line, message }],
    };
  } catch (error) {
    const message = `The frontmatter is refused: ${messageOf(error)}.`;
    return { entries: [], problems: [{ severity: 'error', code: 'unsafe-data', line: firstLine, message }] };
  }
}

/** Text copied from a page or a terminal brings characters that would hide the key of a line, and with it a limit. */
function tidy(line: string): string {
  if (/^[ -~]*$/.test(line)) return line;
  return stripVTControlCharacters(line).replace(/^[\s\p{Cf}]*(?:[a-z][\w\p{Cf}-]*[:：]\s?)?/iu, (start) =>
    start
      .replace(/\p{Cf}/gu, '')
      .replace(/[^\S\t]/g, ' ')
      .replace(/^(\s*[a-z][\w-]*)： ?/, '$1: '),
  );
}

function parseStrictly(
  text: string,
  lines: readonly string[],
  firstLine: number,
  keys: FrontmatterKeys,
): Entries | { readonly reason: string; readonly line: number } {
  try {
    const { value, children = [] } = parseYaml(text, firstLine);
    if (!isMap(value ?? {})) return { reason: 'it is not a map of keys', line: firstLine };
    const entries = [...children];
    const starts = new Set(entries.map(([, node]) => node.line));
    // A stray quote can make valid YAML in which a limit has become part of some text.
    const lost = lines.findIndex(
      (line, at) => !starts.has(firstLine + at) && /^\S/.test(line) && restrictionOn(line, keys),
    );
    return lost < 0 ? { entries, problems: [] } : { reason: 'a quote or bracket is left open', line: firstLine + lost };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { reason: error.reason, line: firstLine + Math.min(error.mark?.line ?? 0, lines.length - 1) };
  }
}

function collect(entries: Entries['entries'], keys: FrontmatterKeys): [DataNode, Diagnostic[]] {
  const children = new Map<string, DataNode>();
  const repeats: Diagnostic[] = [];
  for (const [written, node] of entries) {
    const key = knownKey(written, keys) ?? written;
    const severity = keys.restricting.includes(key) ? 'error' : 'warning';
    const message = `"${key}" is given twice${severity === 'warning' ? ', and the last one counts' : ''}. Keep one.`;
    if (children.has(key)) repeats.push({ severity, code: 'repeated-key', line: node.line, message });
    if (key !== '__proto__') children.set(key, node);
  }
  return [mapNode(children), repeats];
}

/** Plain Markdown, unless its top sets a limit and only a fence is missing or out of place. */
function withoutFences(lines: readonly string[], keys: FrontmatterKeys): Frontmatter {
  const sample = lines.findIndex((line) => /^\s*(```|~~~)/.test(line));
  const top = lines.slice(0, Math.min(sample < 0 ? Infinity : sample, 40));
  const limit = top.findIndex((line) => /^\s*[a-z]/.test(line) && restrictionOn(line, keys) !== undefined);
  const first = top.find((line) => !PREAMBLE.test(line)) ?? '';
  const isAttempt = top.some((line) => /^\s*[-–—]{2,}\s*$/.test(line)) || knownKey(first.split(':')[0] ?? '', keys);
  if (limit < 0 || !isAttempt) return { ...bodyFrom(lines, 0), problems: [] };

  const name = /^\s*name:\s*["']?([^"'\n]+)/m.exec(top.join('\n'))?.[1];
  const message = 'The frontmatter is not fenced. Put it at the top of the file, between two lines of "---".';
  const problem = { severity: 'error', code: 'missing-fence', line: limit + 1, message } as const;
  return {
    data: mapNode(new Map(name ? [['name', { value: name }]] : [])),
    ...bodyFrom(lines, 0),
    problems: [problem],
  };
}

function bodyFrom(lines: readonly string[], start: number): Pick<Frontmatter, 'body' | 'bodyLine'> {
  const first = lines.findIndex((line, index) => index >= start && line.trim() !== '');
  return { body: lines.slice(start).join('\n').trim(), bodyLine: Math.max(first, start) + 1 };
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function isWarning({ severity }: Diagnostic): boolean {
  return severity === 'warning';
}
