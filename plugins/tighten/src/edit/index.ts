import type { FrontmatterKeys } from '@troupejs/kit/frontmatter';
import { frontmatter } from './frontmatter.ts';
import { json } from './json.ts';
import type { Syntax } from './syntax.ts';
import { toml } from './toml.ts';

const BYTE_ORDER_MARK = '\ufeff';

export function syntaxOf(path: string, keys: FrontmatterKeys = { restricting: [], other: [] }): Syntax {
  const syntax = /\.jsonc?$/i.test(path) ? json : /\.toml$/i.test(path) ? toml : frontmatter(keys);
  const markOf = (text: string): string => (text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '');
  return {
    read: (text) => syntax.read(text.slice(markOf(text).length)),
    change: (text, change) => markOf(text) + syntax.change(text.slice(markOf(text).length), change),
  };
}
