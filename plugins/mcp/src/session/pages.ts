import type { Ask } from './peer.ts';

const MOST_PAGES = 64;

export interface Pages {
  /** It may hold more than were asked for. */
  readonly items: readonly unknown[];
  readonly isEndless: boolean;
}

/** Follows a list's cursors until it ends, or has more than `most` items under `key`. */
export async function readPages(ask: Ask, method: string, key: string, most: number): Promise<Pages> {
  const [items, cursors]: [unknown[], string[]] = [[], []];
  while (items.length <= most) {
    const { [key]: page, nextCursor } = await ask(method, { cursor: cursors.at(-1) });
    if (!Array.isArray(page)) throw new Error(`Its answer to ${method} holds no list of ${key}.`);
    for (const item of page) items.push(item);
    if (typeof nextCursor !== 'string') break;
    if (cursors.includes(nextCursor) || cursors.push(nextCursor) >= MOST_PAGES) return { items, isEndless: true };
  }
  return { items, isEndless: false };
}
