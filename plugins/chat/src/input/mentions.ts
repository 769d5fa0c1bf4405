import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Environment } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';

export interface Attachment {
  readonly path: string;
  readonly lines?: { readonly first: number; readonly last: number };
  /** An image given by its bare path, as a terminal types it when a file is dropped on the window. */
  readonly isDropped: boolean;
}

export interface Mentions {
  readonly attachments: readonly Attachment[];
  /** What the user should hear about the mentions that attach nothing. */
  readonly warnings: readonly string[];
}

const WORD = /(?<=^|[\s(])(@?)(?:(?:"([^"\n]+)"|'([^'\n]+)')([:#]L?\d[\dL-]*)?|((?:\\.|\S)+))/g;
const DROPPED_IMAGE = /^(\/|~\/|file:\/\/\/).*\.(png|jpe?g|gif|webp)$/i;
const RANGE = /^(.+?)(?::|#L?)(\d+)(?:-L?(\d+)|:\d+)?$/s;
/** `SERVER:URI` names a resource of an MCP server, which the run attaches. */
const LIKE_A_PATH = /^(?![^/:]+:[a-z][\w+.-]*:).*(\/|\.[a-z]\w*$)/is;

/** Each `@word` of a text, as it is written there. */
export function mentionWords(text: string): string[] {
  return [...text.matchAll(WORD)].flatMap(([whole, at]) => (at ? whole : []));
}

/** The files that a message names. An `@word` that came in a paste is just text, and so is an agent's name. */
export function readMentions(text: string, pasted: readonly string[], environment: Environment): Mentions {
  const found = new Map<string, Attachment>();
  const [unclaimed, missing, skipped] = [[...pasted], new Set<string>(), new Set<string>()];
  for (const [whole, at, double, single, range = '', bare = ''] of text.matchAll(WORD)) {
    const word = (double ?? single ?? bare.replace(/\\(.)/g, '$1')) + range;
    const trimmed = word.replace(/[.,;:!?)]{1,4}$/, '');
    const attachment = locate(word, !at, environment) ?? locate(trimmed, !at, environment);
    const inPaste = unclaimed.indexOf(whole);
    if (inPaste >= 0) unclaimed.splice(inPaste, 1);
    if (attachment && inPaste >= 0) skipped.add(`@${trimmed}`);
    else if (attachment) found.set(JSON.stringify(attachment), attachment);
    else if (at && inPaste < 0 && LIKE_A_PATH.test(RANGE.exec(trimmed)?.[1] ?? trimmed)) missing.add(`@${trimmed}`);
  }
  const warnings = [...missing].map((word) => `${word} was not attached: there is no such file.`);
  if (skipped.size > 0) warnings.push(`A paste attaches nothing. To attach ${[...skipped][0]}, type it.`);
  return { attachments: [...found.values()], warnings };
}

function locate(word: string, isDropped: boolean, { cwd, home }: Environment): Attachment | undefined {
  if (!word || (isDropped && !DROPPED_IMAGE.test(word))) return undefined;
  const whole = resolvePath(fromUrl(word), cwd, home);
  if (existsSync(whole)) return { path: whole, isDropped };
  const [, name, from, to = from] = RANGE.exec(word) ?? [];
  const path = name && resolvePath(name, cwd, home);
  const [first = 1, last = 1] = [from, to].map((line) => Math.max(1, Number(line))).sort((a, b) => a - b);
  return path && existsSync(path) ? { path, lines: { first, last }, isDropped } : undefined;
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
