import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Environment } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';

export interface Attachment {
  readonly path: string;
  /** An image given by its bare path, as a terminal types it when a file is dropped on the window. */
  readonly isDropped: boolean;
}

const WORD = /(?<=^|[\s(])(@?)(?:"([^"\n]+)"|'([^'\n]+)'|((?:\\.|\S)+))/g;
const DROPPED_IMAGE = /^(\/|~\/|file:\/\/\/).*\.(png|jpe?g|gif|webp)$/i;

/** The files that a message names. Any other `@word`, such as an agent's name, is just text. */
export function attachmentsIn(text: string, { cwd, home }: Environment): Attachment[] {
  const found = new Map<string, Attachment>();
  for (const [, at, double, single, bare = ''] of text.matchAll(WORD)) {
    const word = double ?? single ?? bare.replace(/\\(.)/g, '$1');
    const path = [word, word.replace(/[.,;:!?)]{1,4}$/, '')]
      .filter((each) => (at ? each : DROPPED_IMAGE.test(each)))
      .map((each) => resolvePath(fromUrl(each), cwd, home))
      .find(existsSync);
    if (path !== undefined) found.set(path, { path, isDropped: !at });
  }
  return [...found.values()];
}

export function mentionOf(name: string): string {
  return /[\s'\\]/.test(name) ? `@"${name}"` : `@${name}`;
}

function fromUrl(word: string): string {
  try {
    return fileURLToPath(word);
  } catch {
    return word;
  }
}
