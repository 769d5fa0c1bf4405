import { readFileSync, realpathSync } from 'node:fs';
import type { CheckedCall, Run } from '@troupejs/core';
import { masksOverKey, SECRET_MASK, secretValues } from '@troupejs/kit/contracts';
import { encodingOf, findEntry, resolvePath, withRegularFile, writeAtomically } from '@troupejs/kit/files';

const LARGEST_FILE = 1024 * 1024;
const MOST_WORDS = 200;

/** The files that a call reads, and whatever in its command could be a path, also after a `cd`. */
export function pathsNamedBy({ effects }: CheckedCall, run: Run): string[] {
  const { home } = run.services.environment;
  return effects.flatMap((effect) => {
    if (effect.type !== 'execute') return effect.type === 'read' ? effect.path : [];
    const { command, cwd = run.cwd } = effect;
    const quoted = [...command.matchAll(/(["'])(.{1,200}?)\1/g)].map(([, , text = '']) => text);
    const words = [...new Set([...command.split(/[\s"'`;|&<>()=,]+/), ...quoted])];
    const folders = [...command.matchAll(/\bcd +["']?([^\s"';&|]+)/g)].slice(0, 3).map(([, folder = '']) => folder);
    // A script is mostly its text, with the file that it goes to at one end.
    const likely =
      words.length > MOST_WORDS ? [...words.slice(0, MOST_WORDS / 2), ...words.slice(-MOST_WORDS / 2)] : words;
    return ['.', ...folders].flatMap((folder) =>
      likely.map((word) => resolvePath(word, resolvePath(folder, cwd, home), home)),
    );
  });
}

/** A search puts the name of the file ahead of each hit. */
export function pathsAheadOfMask(text: string, { effects }: CheckedCall, run: Run): string[] {
  const cwd = effects.find((effect) => effect.type === 'execute')?.cwd ?? run.cwd;
  const lines = text.split('\n').filter((line) => line.includes(SECRET_MASK));
  return lines
    .slice(0, MOST_WORDS)
    .map((line) => resolvePath(line.split(':')[0] ?? '', cwd, run.services.environment.home));
}

/** The content of those that hold a known key, by their real paths. */
export async function keyFilesAmong(paths: readonly string[], { services }: Run): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  for (const path of new Set(paths)) {
    const file = await smallFileAt(path);
    if (file && secretValues(services).some((key) => decode(file.bytes).includes(key)))
      files.set(file.realPath, file.bytes);
  }
  return files;
}

/** Puts back each file in which the mask has taken the place of a key, and gives their paths. */
export async function restoreMasked(before: ReadonlyMap<string, Buffer>, { services }: Run): Promise<string[]> {
  const restored: string[] = [];
  for (const [path, bytes] of before) {
    const now = await smallFileAt(path);
    // A link that has been put there could lead to a file that the call itself had no right to change.
    if (now?.realPath !== path || !masksOverKey(services, decode(bytes), decode(now.bytes))) continue;
    await writeAtomically(path, bytes);
    restored.push(path);
  }
  return restored;
}

/** Most of what is tried here is no path at all. */
async function smallFileAt(path: string): Promise<{ realPath: string; bytes: Buffer } | undefined> {
  try {
    const realPath = realpathSync.native(path);
    if ((findEntry(realPath)?.size ?? Infinity) > LARGEST_FILE) return undefined;
    return { realPath, bytes: await withRegularFile(realPath, (descriptor) => readFileSync(descriptor)) };
  } catch {
    return undefined;
  }
}

function decode(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
