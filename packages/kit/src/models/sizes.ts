export type ModelSize = 'small' | 'medium' | 'large';

const SIZE_NAMES: Readonly<Record<ModelSize, readonly string[]>> = {
  small: ['small', 'haiku', 'fast'],
  medium: ['medium', 'sonnet'],
  large: ['large', 'opus', 'fable'],
};

/** The size that a name stands for on every provider, if it stands for one. */
export function sizeOf(name: string): ModelSize | undefined {
  const wanted = name.trim().toLowerCase();
  return (['small', 'medium', 'large'] as const).find((size) => SIZE_NAMES[size].includes(wanted));
}
