import { basename, dirname } from 'node:path';
import type { ToolContext } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { matchGlob } from './match-glob.ts';
import { Page } from './page.ts';
import { findPlace, type Place } from './place.ts';
import { filesIn, ripgrep } from './ripgrep.ts';

type Search = StandardTools['grep'];

const DEFAULT_LIMIT = 200;

export async function grep(search: Search, context: ToolContext): Promise<string> {
  const { output = 'content', offset = 0, limit = DEFAULT_LIMIT } = search;
  const place = await findPlace(search.path ?? '.', context);
  const page = new Page(limit > 0 ? limit : Infinity);
  let seen = 0;
  for await (const { name, rest } of hits(search, place, context)) {
    const line = output === 'files' ? name : output === 'count' ? `${name}:${rest}` : contentLine(name, rest, search);
    if (++seen > offset && !page.add(line)) break;
  }
  const empty = seen > 0 ? `There are only ${seen} result lines.` : 'No matches.';
  return page.text({ empty, more: `There is more. Narrow the search, or skip the first ${seen - 1} result lines.` });
}

/** Each line that ripgrep prints about a file that the call may read. */
async function* hits(
  search: Search,
  place: Place,
  { run }: ToolContext,
): AsyncGenerator<{ name: string; rest: string }> {
  const { realPath } = place;
  const isFolder = place.stats.isDirectory();
  const [cwd, target] = isFolder ? [realPath, './'] : [dirname(realPath), `./${basename(realPath)}`];
  // Given to ripgrep, a pattern such as `**/*` would bring back all that git ignores.
  const chosen = isFolder && search.glob ? new Set(matchGlob(await filesIn(cwd, run), search.glob)) : undefined;
  const args = [...flagsFor(search), '--regexp', search.pattern, '--', target];
  let last = { file: '', name: '', isShown: false };

  for await (const records of ripgrep(args, cwd, search.output === 'files' ? '\0' : '\n', run)) {
    for (const record of records) {
      const [file = '', rest] = record.split('\0');
      // A line with no separator is a remark on a binary file.
      if (rest === undefined && search.output !== 'files') continue;
      if (file !== last.file) {
        const inner = isFolder ? file.slice('./'.length) : '';
        const isShown = !isFolder || (chosen?.has(inner) !== false && (await place.permits(inner)));
        last = { file, name: place.name(inner), isShown };
      }
      if (last.isShown) yield { name: last.name, rest: rest?.replace(/\r$/, '') ?? '' };
    }
  }
}

function flagsFor({ output, context = 0, before = context, after = context, ...search }: Search): string[] {
  return [
    ['--sort=path', '--with-filename', '--no-heading', '--line-number', '--no-context-separator', '--crlf'],
    ['--max-columns=500', '--max-columns-preview', `--before-context=${before}`, `--after-context=${after}`],
    output === 'files' ? ['--files-with-matches'] : [],
    output === 'count' ? ['--count'] : [],
    search.literal ? ['--fixed-strings'] : ['--engine=auto'],
    search.ignore_case ? ['--ignore-case'] : [],
    search.multiline ? ['--multiline', '--multiline-dotall'] : [],
    search.type ? [`--type=${search.type}`] : [],
  ].flat();
}

/** `path:12:text` for a match, and `path-12-text` for a line around one. */
function contentLine(name: string, rest: string, { line_numbers: numbered = true }: Search): string {
  const [prefix = '', mark = ':'] = /^\d+([:-])/.exec(rest) ?? [];
  return name + mark + rest.slice(numbered ? 0 : prefix.length);
}
