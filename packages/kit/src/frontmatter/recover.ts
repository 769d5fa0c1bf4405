import type { Diagnostic } from '@troupejs/core';
import { UnsafeData, type DataNode } from './data-node.ts';
import { intendedRestriction, knownKey, type FrontmatterKeys } from './keys.ts';
import { parseYaml } from './yaml.ts';

export interface Entries {
  readonly entries: readonly (readonly [string, DataNode])[];
  readonly problems: readonly Diagnostic[];
}

interface Chunk {
  readonly key: string;
  readonly line: number;
  /** What follows the colon, then each further line. */
  readonly lines: string[];
}

const KEY = /^(\s*)["']?([A-Za-z_<][\w<.-]*)["']?[ \t]*[:=](.*)$/s;
const PROSE = new Set(['description', 'prompt', 'initialPrompt', 'system']);

/** The restricting key that a line sets, at any indentation. */
export function restrictionOn(line: string, keys: FrontmatterKeys): string | undefined {
  const key = knownKey(KEY.exec(line)?.[2] ?? '', keys);
  return key !== undefined && keys.restricting.includes(key) ? key : undefined;
}

/** Reads frontmatter that is not valid YAML, one field at a time. */
export function recover(lines: readonly string[], firstLine: number, keys: FrontmatterKeys): Entries {
  const problems: Diagnostic[] = [];
  const refuse = (line: number, message: string): void => {
    problems.push({ severity: 'error', code: 'unreadable-restriction', line, message });
  };
  const entries = split(lines, firstLine, keys).flatMap((chunk): [string, DataNode][] => {
    const { key, line } = chunk;
    const parsed = parseChunk(chunk);
    if (parsed && key !== '<<') return [[key, parsed]];

    const text = chunk.lines.map((each) => each.trim()).join('\n');
    if (key === '<<' || (keys.restricting.includes(key) && !isPlainList(text.trim()))) {
      refuse(line, `"${key}" is not valid YAML, and a limit is never guessed. Check its quotes and indentation.`);
      return [];
    }
    const buried = chunk.lines.findIndex((each, index) => index > 0 && restrictionOn(each, keys) !== undefined);
    if (buried > 0) {
      const name = restrictionOn(chunk.lines[buried] as string, keys);
      refuse(line + buried, `"${name}" is indented, so it may be a limit or mere text. Move it to the margin.`);
    }
    return key === '' ? [] : [[key, { value: text.trim().replace(/^(["'])(.*)\1$|^[|>][+-]?\n/s, '$2'), line }]];
  });
  return { entries, problems };
}

function split(lines: readonly string[], firstLine: number, keys: FrontmatterKeys): Chunk[] {
  let current: Chunk = { key: '', line: firstLine - 1, lines: [''] };
  const chunks = [current];
  for (const [index, text] of lines.entries()) {
    const [, indent, written = '', rest = ''] = KEY.exec(text) ?? [];
    const known = knownKey(written, keys);
    // In prose, `user: …` is a line of an example. Anywhere else it would be a key.
    const isKey = known !== undefined || written === '<<' || !PROSE.has(current.key);
    if (indent === '' && (isKey || intendedRestriction(written, keys) !== undefined)) {
      current = { key: known ?? written, line: firstLine + index, lines: [rest] };
      chunks.push(current);
    } else current.lines.push(text);
  }
  return chunks;
}

function parseChunk({ key, line, lines }: Chunk): DataNode | undefined {
  if (key === '') return undefined;
  const text = `${key}: ${lines.join('\n')}`.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  try {
    const { children } = parseYaml(text, line);
    const node = children?.size === 1 ? children.get(key) : undefined;
    // Prose that happens to parse as a map is still prose.
    return PROSE.has(key) && node?.children ? undefined : node;
  } catch (error) {
    if (error instanceof UnsafeData) throw error;
    return undefined;
  }
}

/** One line of names, such as `*` or `Read, Bash(npm run test: *)`, which can mean nothing else. */
function isPlainList(text: string): boolean {
  return /^(\*(?!\w)|\w)[\w*, .-]*$/.test(text.replace(/\([^()\n]*\)/g, ''));
}
