import type { PlainWord } from './plain.ts';

export interface Arguments {
  readonly flags: ReadonlySet<string>;
  readonly operands: readonly PlainWord[];
  /** The values of flags that come after an operand, which the BSD programs take for files. */
  readonly strays: readonly PlainWord[];
}

/**
 * `undefined` unless every flag is one of those `allowed`, which have spaces between them. There, `-n=` needs a value,
 * `--color?` may have one joined to it, and `-#` stands for a number such as `-5`.
 */
export function readArguments(words: readonly PlainWord[], allowed: string): Arguments | undefined {
  const known = new Set(allowed.split(/\s+/));
  const flags = new Set<string>();
  const operands: PlainWord[] = [];
  const strays: PlainWord[] = [];
  const rest = [...words];
  for (let word; (word = rest.shift());) {
    if (word.value === '--') operands.push(...rest.splice(0));
    else if (!/^-./s.test(word.value)) operands.push(word);
    else {
      const found = readFlag(word, known);
      if (!found) return undefined;
      for (const name of found.names) flags.add(name);
      if (!found.takesNext) continue;
      const value = rest.shift();
      // Were the list wrong about this flag, its value would be another flag.
      if (!value || value.isGlob || /^-\D/.test(value.value)) return undefined;
      if (operands.length > 0) strays.push(value);
    }
  }
  return { flags, operands, strays };
}

function readFlag(
  { value, isGlob }: PlainWord,
  known: ReadonlySet<string>,
): { names: string[]; takesNext?: boolean } | undefined {
  const takesValue = (name: string): boolean => known.has(`${name}=`) || known.has(`${name}?`);
  if (value.startsWith('--')) {
    const [name = ''] = value.split('=');
    if (name !== value) return takesValue(name) ? { names: [name] } : undefined;
    return known.has(name) || takesValue(name) ? { names: [name], takesNext: known.has(`${name}=`) } : undefined;
  }
  if (isGlob) return undefined;
  if (/^-\d+$/.test(value) && known.has('-#')) return { names: [] };
  const names: string[] = [];
  for (let at = 1; at < value.length; at++) {
    const name = `-${value[at]}`;
    names.push(name);
    if (takesValue(name)) return { names, takesNext: at === value.length - 1 && known.has(`${name}=`) };
    if (!known.has(name) || name === '-#') return undefined;
  }
  return { names };
}
