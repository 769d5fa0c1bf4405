import type { ToolContext } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import fuzzysort from 'fuzzysort';
import { matchGlob } from './match-glob.ts';
import { Page } from './page.ts';
import { findFolder, permitted } from './place.ts';
import { Scope } from './scope.ts';
import { splitGlob } from './split-glob.ts';

const MAX_GLOB_RESULTS = 500;
const MAX_FUZZY_RESULTS = 20;
const NONE = 'No files match.';

export async function glob(input: StandardTools['glob'], context: ToolContext): Promise<string> {
  const { folder, rest } = splitGlob(input, context.run);
  const place = await findFolder(folder, context);
  const scope = await Scope.of(place, context.run);
  const matches = matchGlob(await scope.files(), rest).sort();
  if (input.count) return `Matching files: ${(await permitted(place, matches, Infinity)).length}`;
  const page = new Page(MAX_GLOB_RESULTS);
  for (const path of await permitted(place, matches, MAX_GLOB_RESULTS + 1)) page.add(place.name(path));
  if (page.lines.length === 0) return NONE + (await scope.caveat());
  return page.text({ empty: NONE, more: 'More files match. Narrow the search.' });
}

export async function findPath({ query }: StandardTools['find_path'], context: ToolContext): Promise<string> {
  const place = await findFolder('.', context);
  const scope = await Scope.of(place, context.run);
  const files = (await scope.files()).sort();
  const ranked = fuzzysort.go(query, files).map(({ target }) => target);
  // It would otherwise keep an index of every path for good.
  fuzzysort.cleanup();
  return (await permitted(place, ranked, MAX_FUZZY_RESULTS)).join('\n') || NONE + (await scope.caveat());
}
