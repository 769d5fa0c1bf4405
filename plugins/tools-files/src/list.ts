import { readdir } from 'node:fs/promises';
import type { ToolContext } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { matchGlob } from './match-glob.ts';
import { Page } from './page.ts';
import { findFolder } from './place.ts';

const MAX_ENTRIES = 1000;

export async function list({ path = '.', ignore = [] }: StandardTools['list'], context: ToolContext): Promise<string> {
  const folder = await findFolder(path, context);
  const entries = await readdir(folder.realPath, { withFileTypes: true });
  const names = entries.map(({ name }) => name);
  const ignored = new Set(ignore.filter(Boolean).flatMap((pattern) => matchGlob(names, pattern.replace(/\/$/, ''))));
  const page = new Page(MAX_ENTRIES);
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (ignored.has(entry.name) || !(await folder.permits(entry.name))) continue;
    if (!page.add(entry.name + (entry.isDirectory() ? '/' : entry.isSymbolicLink() ? ' (link)' : ''))) break;
  }
  return page.text({ empty: 'No entries.', more: 'There are more entries. Search by name to narrow them.' });
}
