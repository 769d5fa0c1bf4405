import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { ToolContext } from '@troupejs/core';
import { findEntry } from '@troupejs/kit/files';
import { agreedPath, pathIn, reads, shownPath } from '@troupejs/kit/tools';

/** A file or folder that a call may read. */
export interface Place {
  readonly path: string;
  readonly realPath: string;
  readonly stats: Stats;
  /** The path of something in it, as the model should see it. */
  name(inner?: string): string;
  /** Whether the call may also read something in it, on the way to which there is no link. */
  permits(inner: string): Promise<boolean>;
}

export async function findPlace(given: string, context: ToolContext): Promise<Place> {
  const { run } = context;
  const [path, realPath] = [pathIn(run, given), agreedPath(context, await reads(run, given))];
  const name = (inner = ''): string => shownPath(run, join(path, inner));
  const stats = findEntry(realPath);
  if (!stats) {
    const twin = await (await import('./look-alike.ts')).lookAlike(path, run);
    throw new Error(`${name()} does not exist. ${twin ?? `Relative paths start at ${run.cwd}.`}`);
  }
  if (!stats.isFile() && !stats.isDirectory()) throw new Error(`${name()} is not a regular file or a folder.`);
  const permits = (inner: string): Promise<boolean> =>
    context.permits({ type: 'read', path: join(path, inner), realPath: join(realPath, inner) });
  return { path, realPath, stats, name, permits };
}

export async function findFolder(given: string, context: ToolContext): Promise<Place> {
  const place = await findPlace(given, context);
  if (place.stats.isDirectory()) return place;
  throw new Error(`${place.name()} is a file. Name a folder.`);
}

/** The first `most` of the paths that the call may read. */
export async function permitted(place: Place, paths: readonly string[], most: number): Promise<string[]> {
  const kept: string[] = [];
  for (const path of paths) {
    if (kept.length === most) break;
    if (await place.permits(path)) kept.push(path);
  }
  return kept;
}
