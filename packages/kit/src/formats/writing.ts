import { sizeOf } from '../models/sizes.ts';

const VENDORS: readonly (readonly [string, RegExp])[] = [
  ['anthropic', /^claude-/],
  ['openai', /^(gpt-|o\d)/],
  ['google', /^gemini-/],
];

/** A Markdown agent. Fields that are `undefined` are left out. */
export async function withFrontmatter(fields: object, body: string): Promise<string> {
  const { dump } = await import('js-yaml');
  const yaml = dump(fields, { lineWidth: -1, skipInvalid: true, noRefs: true });
  return `---\n${yaml}---\n${body.trim() && `\n${body.trim()}\n`}`;
}

/** A model as any format wrote it, in the spellings that other formats take. Each is absent when it has none. */
export function spellingsOf(model = ''): {
  readonly size?: 'small' | 'medium' | 'large';
  /** `VENDOR/ID`. */
  readonly qualified?: string;
  /** An id that says by itself whose it is. */
  readonly bare?: string;
} {
  const id = model.slice(model.indexOf('/') + 1);
  const [vendor] = VENDORS.find(([, pattern]) => pattern.test(id)) ?? [];
  const qualified = model.includes('/') ? model : vendor && `${vendor}/${id}`;
  return { size: sizeOf(model), qualified, bare: qualified === `${vendor}/${id}` ? id : undefined };
}

/** The value, if it is one of those that the format takes. */
export function onlyIf<T extends string>(value: T | undefined, ...allowed: readonly string[]): T | undefined {
  return value !== undefined && allowed.includes(value) ? value : undefined;
}
