import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Run } from '@troupejs/core';
import { revealed } from '@troupejs/kit/text';
import { mayRead, shownPath } from '@troupejs/kit/tools';
import { asItLooks } from './nearest.ts';

/** A sentence that points to the file whose name differs only in case, accents' spelling, quotes or spaces. */
export async function lookAlike(path: string, run: Run): Promise<string | undefined> {
  const twin = await twinOf(path);
  if (twin === undefined || !(await mayRead(run, twin))) return undefined;
  const name = shownPath(run, twin);
  return `Did you mean "${name}"?${revealed(name) === name ? '' : ` Spelled out, that is ${revealed(name)}.`}`;
}

async function twinOf(path: string): Promise<string | undefined> {
  if (existsSync(path)) return path;
  const folder = await twinOf(dirname(path));
  if (folder === undefined) return undefined;
  const look = (name: string): string => asItLooks(name).toLowerCase();
  const names = await readdir(folder).catch(() => []);
  const name = names.find((each) => look(each) === look(basename(path)));
  return name && join(folder, name);
}
