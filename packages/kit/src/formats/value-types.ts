import { isMap } from '../frontmatter/data-node.ts';

/** What a field may hold. */
export interface ValueType<T> {
  /** Completes "must be …". */
  readonly expected: string;
  /** The values to suggest for a slip. */
  readonly choices?: readonly string[];
  /** `undefined` when the value is not of this type. */
  read(value: unknown): T | undefined;
}

/** Trimmed, and not blank. */
export const text: ValueType<string> = {
  expected: 'text',
  read: (value) => (typeof value === 'string' ? value.trim() || undefined : undefined),
};

/** A name, which YAML may have taken for a number. */
export const label: ValueType<string> = {
  expected: 'text',
  read: (value) => text.read(typeof value === 'number' ? String(value) : value),
};

export const flag: ValueType<boolean> = {
  expected: 'true or false',
  read(value) {
    const word = typeof value === 'boolean' ? String(value) : (text.read(value) ?? '');
    return /^(true|yes|on)$/i.test(word) ? true : /^(false|no|off)$/i.test(word) ? false : undefined;
  },
};

export const number: ValueType<number> = {
  expected: 'a number',
  read(value) {
    const parsed = typeof value === 'number' ? value : Number(text.read(value));
    return Number.isFinite(parsed) ? parsed : undefined;
  },
};

export const positive: ValueType<number> = {
  expected: 'a number above 0',
  read: (value) => ((number.read(value) ?? 0) > 0 ? number.read(value) : undefined),
};

export const count: ValueType<number> = {
  expected: 'a whole number above 0',
  read(value) {
    const parsed = number.read(value) ?? 0;
    return Number.isInteger(parsed) && parsed > 0 ? parsed : undefined;
  },
};

export const map: ValueType<Readonly<Record<string, unknown>>> = {
  expected: 'a map of keys to values',
  read: (value) => (isMap(value) ? value : undefined),
};

export const list: ValueType<readonly unknown[]> = {
  expected: 'a list',
  read: (value) => (Array.isArray(value) ? value : undefined),
};

/** Each item as it is, with numbers and booleans as text. */
export const texts: ValueType<string[]> = {
  expected: 'a list of text',
  read: (value) => (Array.isArray(value) && value.every(isScalar) ? value.map(String) : undefined),
};

export const textMap: ValueType<Record<string, string>> = {
  expected: 'a map of names to text',
  read(value) {
    if (!isMap(value) || !Object.values(value).every(isScalar)) return undefined;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, String(each)]));
  },
};

/** A list, or text with commas that are outside brackets. Blank is the empty list. */
export const names: ValueType<string[]> = {
  expected: 'a list of names, or names with commas between them',
  read(value) {
    const items: unknown[] = value === null ? [] : [value].flat();
    if (!items.every((item) => typeof item === 'string')) return undefined;
    // YAML cuts `[Agent(a, b)]` in two, so the items are joined before they are split.
    return splitNames(items.join(', '));
  },
};

/** Matches whatever the letter case, and gives the value as spelled here. */
export function oneOf<const T extends string>(...choices: readonly T[]): ValueType<T> {
  return {
    expected: `one of ${choices.join(', ')}`,
    choices,
    read: (value) => choices.find((choice) => choice.toLowerCase() === text.read(value)?.toLowerCase()),
  };
}

export function keyOf<T extends object>(table: T): ValueType<keyof T & string> {
  return oneOf(...(Object.keys(table) as (keyof T & string)[]));
}

export function matching(pattern: RegExp, expected: string): ValueType<string> {
  return { expected, read: (value) => (pattern.test(text.read(value) ?? '') ? text.read(value) : undefined) };
}

function splitNames(joined: string): string[] | undefined {
  const found = [''];
  let depth = 0;
  for (const character of joined) {
    if ('({'.includes(character)) depth++;
    if (')}'.includes(character)) depth = Math.max(0, depth - 1);
    if (depth === 0 && ',\n'.includes(character)) found.push('');
    else found[found.length - 1] += character;
  }
  // A bracket left open would swallow every name after it.
  return depth === 0 ? found.map((name) => name.trim()).filter(Boolean) : undefined;
}

function isScalar(value: unknown): boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}
