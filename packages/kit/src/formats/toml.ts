import { messageOf } from '@troupejs/core';
import { parse, TomlError } from 'smol-toml';
import type { ParsedDocument } from './reader.ts';

export function parseToml(text: string): ParsedDocument {
  try {
    const value = parse(text);
    return { value, lines: linesOf(text, value) };
  } catch (error) {
    const line = error instanceof TomlError ? error.line : undefined;
    // The parser's own words would send the author looking for something that can be seen.
    const reason = text.split('\n')[(line ?? 0) - 1]?.match(/^[^"']*\u00a0/)
      ? 'the line has a no-break space'
      : messageOf(error).replace(/^Invalid TOML document: |\n.*/gs, '');
    // A broken agent keeps its name, so that no namesake runs in its place.
    const name = /^name[ \t]*=[ \t]*["']([^"'\n]+)/m.exec(text)?.[1];
    const problem = { code: 'invalid-toml', line, message: `This is not valid TOML: ${reason}. Correct it.` };
    return { value: name ? { name } : {}, problem };
  }
}

/** The parser keeps no positions. */
function linesOf(text: string, value: object): Map<string, number> {
  const lines = new Map<string, number>();
  const withoutProse = text.replace(/("""|''')[^]*?\1/g, (prose) => prose.replace(/[^\n]+/g, '""'));
  for (const [index, line] of withoutProse.split('\n').entries()) {
    const key = /^[\s[]*([\w-]+)/.exec(line)?.[1];
    if (key && Object.hasOwn(value, key) && !lines.has(key)) lines.set(key, index + 1);
  }
  return lines;
}
