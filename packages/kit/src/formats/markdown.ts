import type { Environment } from '@troupejs/core';
import type { FrontmatterKeys } from '../frontmatter/keys.ts';
import type { Frontmatter } from '../frontmatter/parse.ts';

interface Parsing {
  readonly text: string;
  readonly keys: FrontmatterKeys;
  readonly result: Frontmatter;
}

const parsings = new WeakMap<Environment, Map<string, Parsing>>();
let parser: Promise<typeof import('../frontmatter/index.ts')> | undefined;

/** Every file is read again for each message and each delegation, but is parsed again only if its text has changed. */
export async function parseMarkdown(
  path: string,
  text: string,
  keys: FrontmatterKeys,
  environment: Environment,
): Promise<Frontmatter> {
  const byPath = parsings.get(environment) ?? new Map<string, Parsing>();
  parsings.set(environment, byPath);
  const last = byPath.get(path);
  if (last?.text === text && last.keys === keys) return last.result;
  const result = (await (parser ??= import('../frontmatter/index.ts'))).parseFrontmatter(text, keys);
  byPath.set(path, { text, keys, result });
  return result;
}
