export type ModelSize = 'small' | 'medium' | 'large';

const SIZE_NAMES: Readonly<Record<ModelSize, readonly string[]>> = {
  small: ['small', 'haiku', 'fast'],
  medium: ['medium', 'sonnet', 'opusplan'],
  large: ['large', 'opus', 'fable'],
};

/** The size that a name stands for on every provider, if it stands for one. */
export function sizeOf(name: string): ModelSize | undefined {
  const wanted = name.trim().toLowerCase();
  return (['small', 'medium', 'large'] as const).find((size) => SIZE_NAMES[size].includes(wanted));
}

const SMALL_WORDS = /\b(haiku|mini|nano|lite|luna|spark|small|tiny|cheap|fast|[1-9]b)\b/i;
const LARGE_WORDS = /\b(opus|fable|mythos|astra|argon|carbon|pro|ultra|large|smart|best)\b/i;

/** The size that any model's name suggests. */
export function nearestSize(name: string): ModelSize {
  return SMALL_WORDS.test(name) ? 'small' : LARGE_WORDS.test(name) ? 'large' : 'medium';
}
